package dev.staygone.app.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import dev.staygone.app.json.Json;
import dev.staygone.ledger.Operator;
import dev.staygone.spi.Names;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Spelling;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** One authorised request. */
final class Call {
  private static final int MAX_ACTION_BYTES = 1 << 20;

  private final Context context;
  private final String caller;
  private final Map<String, List<String>> query = new HashMap<>();

  Call(Context context, Route route, String caller) {
    this.context = context;
    this.caller = caller;
    // Read strictly: an "as" that is misspelt or dropped would widen a search to everything.
    Pattern.compile("&")
        .splitAsStream(requireNonNullElse(context.queryString(), ""))
        .filter(pair -> !pair.isEmpty())
        .forEach(
            pair -> {
              String[] parts = pair.split("=", 2);
              query
                  .computeIfAbsent(decode(parts[0]), name -> new ArrayList<>())
                  .add(parts.length > 1 ? decode(parts[1]) : "");
            });
    List<String> known = route.params().stream().map(Route.Param::name).toList();
    for (String name : query.keySet()) {
      if (!known.contains(name)) {
        throw Problem.badInput(
            "This route has no parameter '" + name + "'.", Spelling.advice(name, known));
      }
    }
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException e) {
      throw Problem.badInput(
          "The query has a % that begins no escape.", "Percent-encode each value.");
    }
  }

  String caller() {
    return caller;
  }

  Operator operator(@Nullable String why) {
    return new Operator(caller, why);
  }

  String path(String name) {
    return context.pathParam(name);
  }

  String source() {
    return path("source");
  }

  @Nullable String header(String name) {
    return context.header(name);
  }

  List<String> all(String name) {
    return query.getOrDefault(name, List.of());
  }

  Optional<String> text(String name) {
    if (all(name).size() > 1) {
      throw Problem.badInput("The parameter '" + name + "' is given twice.", "Give it once.");
    }
    return all(name).stream().findFirst();
  }

  String required(String name) {
    return text(name)
        .orElseThrow(
            () ->
                Problem.badInput(
                    "The parameter '" + name + "' is missing.", "Add it to the query."));
  }

  <T> Optional<T> parsed(String name, Function<String, Optional<T>> parser, String expected) {
    return text(name)
        .map(
            text ->
                parser
                    .apply(text)
                    .orElseThrow(
                        () ->
                            Problem.badInput(
                                "The parameter '" + name + "' cannot be used.",
                                "Give " + expected + ".")));
  }

  Optional<Long> number(String name, long least, long most) {
    return parsed(
        name,
        text ->
            Optional.of(text)
                .filter(digits -> digits.matches("\\d{1,18}"))
                .map(Long::parseLong)
                .filter(number -> number >= least && number <= most),
        "a whole number from " + least + " to " + most);
  }

  <E extends Enum<E>> Optional<E> choice(String name, Class<E> type) {
    return parsed(
        name,
        text -> Names.parse(type, text),
        "one of " + Stream.of(type.getEnumConstants()).map(Names::of).collect(joining(", ")));
  }

  /** The body, which is refused as soon as it is known to be too long. */
  InputStream stream(int maxBytes) {
    Refusal tooLarge =
        new Refusal(
            413,
            "The body is larger than " + (maxBytes >> 20) + " MiB.",
            "Send it in several requests.");
    if (context.req().getContentLengthLong() > maxBytes) {
      throw tooLarge;
    }
    try {
      return BoundedInputStream.builder()
          .setInputStream(context.req().getInputStream())
          .setMaxCount(maxBytes + 1L)
          .setPropagateClose(false)
          .setOnMaxCount(
              (max, count) -> {
                throw tooLarge;
              })
          .get();
    } catch (IOException e) {
      throw brokenOff();
    }
  }

  /** No body counts as an empty object. */
  <T> T body(Class<T> type) {
    try (InputStream in = stream(MAX_ACTION_BYTES)) {
      byte[] bytes = in.readAllBytes();
      T body =
          Json.MAPPER
              .readerFor(type)
              .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
              .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
              .without(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
              .readValue(bytes.length == 0 ? "{}".getBytes(UTF_8) : bytes);
      return Optional.ofNullable(body).orElseThrow(Call::notJson);
    } catch (UnrecognizedPropertyException e) {
      throw Problem.badInput(
          "The body has an unknown key '" + e.getPropertyName() + "'.",
          Spelling.advice(
              e.getPropertyName(), e.getKnownPropertyIds().stream().map(String::valueOf).toList()));
    } catch (JsonMappingException e) {
      throw e.getPath().isEmpty()
          ? notJson()
          : Problem.badInput(
              "The body's '" + e.getPath().get(0).getFieldName() + "' has the wrong type.",
              "See its type in /openapi.json.");
    } catch (JsonProcessingException e) {
      throw notJson();
    } catch (IOException e) {
      throw brokenOff();
    }
  }

  /** A member of a body that must be there. */
  static String given(@Nullable String value, String name) {
    if (value == null) {
      throw Problem.badInput(
          "The body's '" + name + "' is missing or null.", "Give it as a string.");
    }
    return value;
  }

  private static Problem notJson() {
    return Problem.badInput("The body is not one JSON object.", "See its shape in /openapi.json.");
  }

  private static Problem brokenOff() {
    return Problem.badInput("The body broke off.", "Send it again.");
  }
}
