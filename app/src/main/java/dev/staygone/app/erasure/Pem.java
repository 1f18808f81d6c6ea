package dev.staygone.app.erasure;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keys as text, in the form that OpenSSL reads. */
final class Pem {
  static final String PUBLIC = "PUBLIC KEY";
  static final String PRIVATE = "PRIVATE KEY";

  private Pem() {}

  static String write(String label, byte[] key) {
    return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
        .formatted(label, Base64.getEncoder().encodeToString(key));
  }

  static Optional<byte[]> read(String label, String text) {
    Matcher block =
        Pattern.compile("-----BEGIN %1$s-----([^-]+)-----END %1$s-----".formatted(label))
            .matcher(text);
    try {
      return block.find()
          ? Optional.of(Base64.getMimeDecoder().decode(block.group(1)))
          : Optional.empty();
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** Reads at most 64 KiB, and drops NUL bytes so that a file saved as UTF-16 also works. */
  static String textOf(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(64 << 10), StandardCharsets.US_ASCII).replace("\0", "");
    }
  }
}
