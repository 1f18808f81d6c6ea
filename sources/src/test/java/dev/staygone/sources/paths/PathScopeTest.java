package dev.staygone.sources.paths;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.staygone.spi.Body;
import dev.staygone.spi.Settings;
import dev.staygone.spi.SkipReason;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PathScopeTest {
  private static final String BASE64 = "QUJD".repeat(16);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''           |                | a.xlsx a.PPTX a.odt a.eml a.epub a.mht a.py a.csv a.yaml Makefile a.tif vendor/offer.pdf
          ''           |                | secrets.md secrets/rotation.md credentials/provider.go keys.md secretary.json clock.js
          ''           | SECRET         | .env prod.env id_rsa a.pem tls.KEY a.p12 kubeconfig a.tfstate.backup passwords.txt
          ''           | SECRET         | credentials.json my-service-account.json client_secret_1.json secrets/db.yaml staygone.yaml
          ''           | GENERATED      | package-lock.json yarn.lock pnpm-lock.yaml app.min.js go.sum
          ''           | DEPENDENCY     | node_modules/a/index.js node_modules/a/README.md vendor/a.go
          ''           | PICTURE        | a.png
          ''           | UNKNOWN_FORMAT | a.zip a.log notes
          **           | SECRET         | id_rsa a.pem credentials.json secrets/db.yaml
          **           |                | a.zip yarn.lock node_modules/a/index.js
          *.json       | SECRET         | credentials.json
          *.*          | SECRET         | a.pem
          *.{md,pem}   |                | a.pem
          .env         |                | .env
          secrets/**   |                | secrets/db.yaml
          node_modules |                | node_modules/a/index.js
          guides       | EXCLUDED       | a.md
          """)
  void choosesByName(String include, @Nullable SkipReason reason, String paths) {
    PathScope scope = scope("include", include.isEmpty() ? List.of() : List.of(include));

    assertThat(paths.split(" "))
        .allSatisfy(path -> assertThat(scope.choose(path).skip()).as(path).isEqualTo(reason));
  }

  static Stream<Arguments> contents() {
    String begin = "-----BEGIN RSA PRIVATE KEY-----";
    String end = "-----END RSA PRIVATE KEY-----";
    return Stream.of(
        arguments("a.txt", "The key:\n" + begin + "\n" + BASE64 + "\n" + end, true),
        arguments("a.json", "{\"k\": \"" + begin + "\\n" + BASE64 + "\"}", true),
        arguments("a.md", begin + "\nProc-Type: 4,ENCRYPTED\n\n" + BASE64, true),
        arguments("a.md", "Use gh" + "p_" + "a1".repeat(18), true),
        arguments("a.yaml", "db:\n  password: hunter22\n", true),
        arguments("a.json", "{\"apiKey\":\"k1k2k3k4\",\"b\":1}", true),
        arguments("a.toml", "url = \"postgresql://app:hunter22@db/app\"", true),
        arguments("a.yaml", "kind: Secret\ndata:\n  a: QUJD", true),
        arguments("a.py", "PASSWORD = 'hunter22'", true),
        arguments("a.md", begin + "\n...\n" + end + "\nIn commit " + BASE64, false),
        arguments("a.md", "password: hunter22", false),
        arguments(
            "a.yaml",
            "password: ${DB_PASSWORD}\nurl: x://app:${PW}@db\nsecret:\n  name: abcdefg",
            false),
        arguments("a.json", "{\"password\": \"Kennwort\", \"secret\": \"Keep it safe\"}", false),
        arguments("a.py", "password = read_password(1)\nSECRET = 'secret'", false));
  }

  @ParameterizedTest
  @MethodSource("contents")
  void refusesByContentUnlessAllowed(String name, String text, boolean secret) {
    for (Charset encoding : List.of(UTF_8, UTF_16)) {
      Body body = new Body.Document(name, text.getBytes(encoding));

      assertThat(scope("include", List.of("*")).secrets().screen(name, body))
          .isInstanceOf(secret ? Body.Unusable.class : Body.Document.class);
      assertThat(scope("allow_secrets", List.of(name)).secrets().screen(name, body)).isSameAs(body);
    }
  }

  private static PathScope scope(String key, List<String> patterns) {
    return new PathScope(Settings.of("sources.docs", Map.of(key, patterns), Path.of("")));
  }
}
