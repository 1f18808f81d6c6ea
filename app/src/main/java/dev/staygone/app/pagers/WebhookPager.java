package dev.staygone.app.pagers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.alert.Pager;
import dev.staygone.spi.DoctorFinding;
import dev.staygone.spi.Settings;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.time.Clock;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Posts each alert as JSON. With a secret, it is signed as Standard Webhooks specifies. */
final class WebhookPager implements Pager {
  private static final String ALGORITHM = "HmacSHA256";

  private final JsonPoster poster;
  private final @Nullable SecretKeySpec key;
  private final Clock clock;

  private WebhookPager(JsonPoster poster, @Nullable SecretKeySpec key, Clock clock) {
    this.poster = poster;
    this.key = key;
    this.clock = clock;
  }

  static WebhookPager open(Settings settings, Clock clock) {

    URI url = settings.get(PagerOptions.WEBHOOK_URL);
    return new WebhookPager(
        JsonPoster.to(url, settings),
        settings
            .find(PagerOptions.WEBHOOK_SECRET)
            .map(secret -> key(secret, settings))
            .orElse(null),
        clock);
  }

  @Override
  public void send(Message message) {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("id", message.id())
            .put("incident", message.incident())
            .put("status", message.resolved() ? "resolved" : "firing")
            .put("kind", message.kind())
            .put("subject", message.subject())
            .put("summary", message.summary())
            .put("next_step", message.nextStep())
            .put("raised_at", message.raisedAt().toString());
    Optional.ofNullable(message.link()).ifPresent(link -> json.put("link", link));
    byte[] body = json.toString().getBytes(UTF_8);
    poster.post(body, () -> headers(message.id(), body));
  }

  @Override
  public List<DoctorFinding> diagnose() {
    return poster.checkConnection();
  }

  private Map<String, String> headers(String pageId, byte[] body) {
    // A header holds only ASCII, and a dot is the separator between the signed parts.
    String id =
        pageId.matches("[\\w:-]+")
            ? pageId
            : Base64.getUrlEncoder().withoutPadding().encodeToString(pageId.getBytes(UTF_8));
    String timestamp = String.valueOf(clock.instant().getEpochSecond());
    Map<String, String> headers =
        new HashMap<>(Map.of("webhook-id", id, "webhook-timestamp", timestamp));
    if (key != null) {
      headers.put("webhook-signature", "v1," + sign(key, id + "." + timestamp + ".", body));
    }
    return headers;
  }

  private static String sign(SecretKeySpec key, String prefix, byte[] body) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(key);
      mac.update(prefix.getBytes(UTF_8));
      return Base64.getEncoder().encodeToString(mac.doFinal(body));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java runtime has " + ALGORITHM, e);
    }
  }

  private static SecretKeySpec key(String secret, Settings settings) {
    String fix = "Make one with: echo \"whsec_$(openssl rand -base64 32)\"";
    byte[] bytes;
    try {
      bytes = Base64.getDecoder().decode(secret.strip().replaceFirst("^whsec_", ""));
    } catch (IllegalArgumentException e) {
      throw settings.wrong("secret", "must be whsec_ and then a key in base64", fix);
    }
    if (bytes.length < 24 || bytes.length > 64) {
      throw settings.wrong("secret", "must hold a key of 24 to 64 bytes, in base64", fix);
    }
    return new SecretKeySpec(bytes, ALGORITHM);
  }
}
