package dev.staygone.spi;

import dev.staygone.spi.internal.EnumNames;
import dev.staygone.spi.internal.SpellingAdvice;
import dev.staygone.spi.internal.Units;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One section of the config. Each getter checks its value and, if it is wrong, throws a {@link
 * Problem} that names the whole key and the fix. Values are never quoted back: any may be a secret.
 */
public final class Settings {
  private final String path;
  private final Map<String, ?> values;
  private final Path base;

  private Settings(String path, Map<String, ?> values, Path base) {
    this.path = path;
    this.values = values;
    this.base = base;
  }

  /**
   * Wraps a tree of maps, lists and scalars. A scalar is read as the text that was typed.
   *
   * @param path the section's own key, such as {@code sources.wiki}, or empty at the top
   * @param base where relative paths start
   */
  public static Settings of(String path, Map<String, ?> values, Path base) {
    return new Settings(path, values, base);
  }

  /** Refuses any other key. Call it first, so that a misspelt key is not reported as missing. */
  public Settings allowOnly(Collection<String> known) {
    for (String key : values.keySet()) {
      if (!known.contains(key)) {
        throw Problem.badInput(
            "The config has an unknown key '" + name(key) + "'.",
            SpellingAdvice.advice(key, known));
      }
    }
    return this;
  }

  public Settings allowOnly(String... known) {
    return allowOnly(List.of(known));
  }

  /** The section's own key, such as {@code sources.wiki}. */
  public String key() {
    return path;
  }

  /** The keys in the order they were written. */
  public List<String> keys() {
    return List.copyOf(values.keySet());
  }

  /** A key that is written with no value counts as absent. */
  public boolean has(String key) {
    return values.get(key) != null;
  }

  public Optional<String> text(String key) {
    return Optional.<Object>ofNullable(values.get(key)).map(value -> scalar(key, value));
  }

  /** Reads a value that must be there. The example shows up in the advice. */
  public String required(String key, String example) {
    return text(key).filter(text -> !text.isEmpty()).orElseThrow(() -> missing(key, example));
  }

  /** Reads a list, or one value as a list of one. It is empty if absent. */
  public List<String> texts(String key) {
    return values.get(key) instanceof List<?> list
        ? list.stream().map(item -> scalar(key, item)).toList()
        : text(key).stream().toList();
  }

  public Optional<Settings> section(String key) {
    Object value = values.get(key);
    if (value == null) {
      return Optional.empty();
    }
    if (!(value instanceof Map<?, ?> map)) {
      throw wrong(
          key, "must be a section of keys and values", "Write it as " + key + ": {key: value}.");
    }
    Map<String, Object> section = new LinkedHashMap<>();
    map.forEach((name, item) -> section.put(String.valueOf(name), item));
    return Optional.of(new Settings(name(key), section, base));
  }

  /** Reads a section whose keys all have defaults. */
  public Settings sectionOrEmpty(String key) {
    return section(key).orElseGet(() -> new Settings(name(key), Map.of(), base));
  }

  /** Reads a path, which starts at the config file's folder if it is relative. */
  public Optional<Path> path(String key) {
    return parsed(key, this::resolve, "a path", "./docs");
  }

  public Optional<Boolean> flag(String key) {
    return parsed(
        key,
        text ->
            switch (text.toLowerCase(Locale.ROOT)) {
              case "true", "yes", "on" -> Optional.of(true);
              case "false", "no", "off" -> Optional.of(false);
              default -> Optional.empty();
            },
        "true or false",
        "true");
  }

  public Optional<Integer> integer(String key, int min, int max) {
    return parsed(
        key,
        text ->
            Optional.of(text.strip().replace("_", ""))
                .filter(digits -> digits.matches("-?\\d{1,18}"))
                .map(Long::parseLong)
                .filter(number -> number >= min && number <= max)
                .map(Long::intValue),
        "a whole number from " + min + " to " + max,
        String.valueOf(min));
  }

  public Optional<Duration> duration(String key) {
    return parsed(key, Units::duration, "a duration with a unit (ms, s, m, h, d or w)", "24h");
  }

  public Optional<Double> perSecond(String key) {
    return parsed(key, Units::perSecond, "a rate per s, m, h or d", "10/s");
  }

  public Optional<Double> fraction(String key) {
    return parsed(key, Units::fraction, "a fraction from 0 to 1, or a percentage", "0.5%");
  }

  /** Reads an absolute http or https URL. */
  public Optional<URI> httpUrl(String key) {
    return parsed(key, Settings::asHttpUrl, "an http or https URL", "https://example.com/path");
  }

  /** Reads one of an enum's constants, in any letter case. */
  public <E extends Enum<E>> Optional<E> choice(String key, Class<E> type) {
    List<E> constants = List.of(type.getEnumConstants());
    List<String> names = constants.stream().map(EnumNames::of).toList();
    return parsed(
        key,
        text -> EnumNames.parse(type, text),
        "one of " + String.join(", ", names),
        names.get(0));
  }

  public Problem missing(String key, String example) {
    return wrong(key, "is missing", "Add it, as in " + key + ": " + example);
  }

  /** Builds the error for a value that only its reader can judge, as in "must hold {id}". */
  public Problem wrong(String key, String complaint, String fix) {
    return Problem.badInput("The config key '" + name(key) + "' " + complaint + ".", fix);
  }

  private <T> Optional<T> parsed(
      String key, Function<String, Optional<T>> parser, String expected, String example) {
    return text(key)
        .map(
            text ->
                parser
                    .apply(text)
                    .orElseThrow(
                        () ->
                            wrong(
                                key,
                                "must be " + expected,
                                "Write it as in " + key + ": " + example)));
  }

  private String scalar(String key, @Nullable Object value) {
    if (value == null || value instanceof Map || value instanceof List) {
      throw wrong(
          key, "must hold plain text", "Give one value, in quotes if it begins with { or [.");
    }
    return value.toString();
  }

  /** Reads a path that is part of a value, as {@link #path} would. It is empty for no path. */
  public Optional<Path> resolve(String text) {
    if (text.isEmpty() || text.indexOf(0) >= 0) {
      return Optional.empty();
    }
    String expanded =
        text.startsWith("~/") ? System.getProperty("user.home") + text.substring(1) : text;
    return Optional.of(base.resolve(expanded).normalize());
  }

  private static Optional<URI> asHttpUrl(String text) {
    try {
      return Optional.of(new URI(text.strip()))
          .filter(
              url ->
                  url.getHost() != null && String.valueOf(url.getScheme()).matches("(?i)https?"));
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }

  private String name(String key) {
    return path.isEmpty() ? key : path + "." + key;
  }
}
