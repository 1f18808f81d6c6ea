package dev.staygone.app.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import dev.staygone.spi.Problem;
import dev.staygone.spi.internal.SpellingAdvice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a caller's JSON object into a record. It is strict, since ignoring a misspelt key would
 * silently give a wrong result.
 *
 * @param subject what an error calls the object, as in "The body"
 * @param reference where the caller finds its shape
 */
public record JsonInput(String subject, String reference) {
  public <T> T read(byte[] json, Class<T> type) {
    try {
      T parsed =
          Json.MAPPER
              .readerFor(type)
              .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
              .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
              .without(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
              .readValue(json);
      return Optional.ofNullable(parsed).orElseThrow(this::notAnObject);
    } catch (UnrecognizedPropertyException e) {
      throw Problem.badInput(
          subject + " has an unknown key '" + e.getPropertyName() + "'.",
          SpellingAdvice.advice(
              e.getPropertyName(), e.getKnownPropertyIds().stream().map(String::valueOf).toList()));
    } catch (JsonMappingException e) {
      throw e.getPath().isEmpty()
          ? notAnObject()
          : Problem.badInput(
              subject + "'s '" + e.getPath().get(0).getFieldName() + "' has the wrong type.",
              "See its type in " + reference + ".");
    } catch (JsonProcessingException e) {
      throw notAnObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns a required string of the object, or throws if it is missing. */
  public String given(@Nullable String value, String name) {
    if (value == null) {
      throw Problem.badInput(
          subject + "'s '" + name + "' is missing or null.", "Give it as a string.");
    }
    return value;
  }

  private Problem notAnObject() {
    return Problem.badInput(
        subject + " is not one JSON object.", "See its shape in " + reference + ".");
  }
}
