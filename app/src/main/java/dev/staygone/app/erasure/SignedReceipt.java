package dev.staygone.app.erasure;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import dev.staygone.app.json.Json;
import dev.staygone.erase.Receipt;
import dev.staygone.spi.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Optional;

/**
 * A receipt with its signature. The signature covers everything but its own value, as compact JSON
 * with sorted keys, so the file may be reformatted but no field may change.
 */
public record SignedReceipt(Receipt receipt, Seal signature) {
  private static final int MAX_BYTES = 32 << 20;
  private static final String SIGNATURE = "signature";
  private static final String VALUE = "value";

  /** Both the key and the value are in Base64. */
  public record Seal(String algorithm, String publicKey, String value) {}

  /** The summary of a receipt whose signature is valid. */
  public record Verified(boolean intact, String request, String status) {}

  public static SignedReceipt sign(Receipt receipt, SigningKey key) {
    String by = key.publicHalf().base64();
    byte[] signature =
        key.sign(
            signedPart(
                Json.MAPPER.valueToTree(
                    new SignedReceipt(receipt, new Seal(SigningKey.ALGORITHM, by, "")))));
    return new SignedReceipt(
        receipt, new Seal(SigningKey.ALGORITHM, by, Base64.getEncoder().encodeToString(signature)));
  }

  public String text() {
    try {
      return Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(this) + "\n";
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Throws unless the file is intact and was signed with this key. */
  public static Verified verify(Path file, VerifyingKey key) {
    JsonNode document = read(file);
    if (!key.base64().equals(document.path(SIGNATURE).path("public_key").textValue())) {
      throw Problem.failed(
          file + " was not signed with this key.",
          "If it is from another installation, give that one's key with --public-key.");
    }
    if (!decode(document.path(SIGNATURE).path(VALUE).asText())
        .filter(value -> key.hasSigned(signedPart(document), value))
        .isPresent()) {
      throw Problem.failed(
          file + " was changed after it was signed.",
          "Do not rely on it. The installation gives the true one with: staygone erasures show");
    }
    return new Verified(
        true, document.at("/receipt/request").asText(), document.at("/receipt/status").asText());
  }

  /** Accepts only canonical Base64. Its spare bits would otherwise let a changed file verify. */
  private static Optional<byte[]> decode(String text) {
    try {
      return Optional.of(Base64.getDecoder().decode(text))
          .filter(value -> Base64.getEncoder().encodeToString(value).equals(text));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private static byte[] signedPart(JsonNode document) {
    JsonNode part = document.deepCopy();
    part.withObject("/" + SIGNATURE).remove(VALUE);
    try {
      return Json.MAPPER
          .writer()
          .with(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
          .writeValueAsString(part)
          .getBytes(UTF_8);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonNode read(Path file) {
    String fix = "Give a file that 'staygone erase' wrote, as it was written.";
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw Problem.badInput(
            file + " is larger than " + (MAX_BYTES >> 20) + " MiB, which no receipt is.", fix);
      }
      JsonNode document =
          Json.MAPPER
              .reader()
              .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
              .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
              .readTree(bytes);
      if (!document.path(SIGNATURE).isObject()) {
        throw Problem.badInput(file + " has no signature, so it is no receipt.", fix);
      }
      return document;
    } catch (JsonProcessingException e) {
      throw Problem.badInput(file + " is not one JSON object with each key once.", fix);
    } catch (IOException e) {
      throw Problem.badInput(file + " cannot be read.", "Check the path.");
    }
  }
}
