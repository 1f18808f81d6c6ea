package dev.staygone.testkit.drives;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.staygone.testkit.wiki.Reply;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Google's token endpoint, for one service account whose key is made when the tests start. */
final class GoogleSignIn {
  private static final KeyPair KEY = newKey();
  private static final String ACCOUNT = "mirror@project.example";

  private final Set<String> tokens = ConcurrentHashMap.newKeySet();
  private volatile String subject = "";

  static String keyFile(String tokenUrl) {
    return Reply.json(
            Map.of(
                "type",
                "service_account",
                "client_id",
                "1",
                "client_email",
                ACCOUNT,
                "private_key_id",
                "k1",
                "private_key",
                "-----BEGIN PRIVATE KEY-----\n"
                    + Base64.getMimeEncoder().encodeToString(KEY.getPrivate().getEncoded())
                    + "\n-----END PRIVATE KEY-----\n",
                "token_uri",
                tokenUrl))
        .body();
  }

  Reply answer(Asked request) {
    String[] jwt = request.form().getOrDefault("assertion", "").split("\\.", -1);
    try {
      Signature signature = Signature.getInstance("SHA256withRSA");
      signature.initVerify(KEY.getPublic());
      signature.update((jwt[0] + "." + jwt[1]).getBytes(UTF_8));
      JsonNode claims = new ObjectMapper().readTree(Base64.getUrlDecoder().decode(jwt[1]));
      if (!signature.verify(Base64.getUrlDecoder().decode(jwt[2]))
          || !"urn:ietf:params:oauth:grant-type:jwt-bearer".equals(request.form().get("grant_type"))
          || !claims.path("iss").asText().equals(ACCOUNT)
          || !claims
              .path("scope")
              .asText()
              .equals("https://www.googleapis.com/auth/drive.readonly")) {
        return Reply.of(400, "{\"error\": \"invalid_grant\"}");
      }
      subject = claims.path("sub").asText();
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException(e);
    }
    String token = UUID.randomUUID().toString();
    tokens.add("Bearer " + token);
    return Reply.json(Map.of("access_token", token, "expires_in", 3599, "token_type", "Bearer"));
  }

  boolean admits(Asked request) {
    return tokens.contains(request.header("authorization"));
  }

  String subject() {
    return subject;
  }

  void revoke() {
    tokens.clear();
  }

  private static KeyPair newKey() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
