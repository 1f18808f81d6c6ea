package dev.staygone.spi;

import dev.staygone.spi.internal.EnumNames;
import dev.staygone.spi.internal.Units;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One key of the config: its name, type, default and help. The engine checks the config against
 * these declarations before it opens a connector, which then reads the values with {@link
 * Settings#get}.
 *
 * <pre>{@code
 * static final Option<Duration> TIMEOUT =
 *     Option.duration("timeout", "The longest wait for a reply.").orElse("30s");
 * }</pre>
 *
 * <p>An option is immutable. Keep it in a constant, and use that both to declare and to read it.
 *
 * @param <T> the type of its value
 */
public final class Option<T> {
  /** Reads a key's value, which is empty if the key is absent. */
  interface Parser<T> {
    Optional<T> read(Settings section, String key);
  }

  /** What a factory method fixes, and no later call changes. */
  private record Form<T>(
      String name, String type, String help, List<Option<?>> options, Parser<T> parser) {}

  static final String LIST = "list";
  static final String SECTION = "section";
  static final String MAP = "map";

  private final Form<T> form;
  private final List<String> defaults;
  private final String whenAbsent;
  private final @Nullable String example;
  private final boolean secret;

  private Option(
      Form<T> form,
      List<String> defaults,
      String whenAbsent,
      @Nullable String example,
      boolean secret) {
    this.form = form;
    this.defaults = defaults;
    this.whenAbsent = whenAbsent;
    this.example = example;
    this.secret = secret;
  }

  /** One value, exactly as it was typed. */
  public static Option<String> text(String name, String help) {
    return of(name, "text", help, Settings::text);
  }

  /** A list of texts, or one text as a list of one. Without a default, absent means empty. */
  public static Option<List<String>> texts(String name, String help) {
    return of(
        name,
        LIST,
        help,
        (section, key) -> section.has(key) ? Optional.of(section.texts(key)) : Optional.empty());
  }

  /** {@code true}, {@code yes} or {@code on}, or their opposites. */
  public static Option<Boolean> flag(String name, String help) {
    return of(name, "boolean", help, scalar("true or false", "true", Option::asFlag));
  }

  /** A whole number between two bounds, both included. */
  public static Option<Integer> integer(String name, int min, int max, String help) {
    return of(
        name,
        "integer",
        help,
        (section, key) ->
            scalar(
                    "a whole number from " + min + " to " + max,
                    String.valueOf(min),
                    text -> asInteger(text, min, max))
                .read(section, key));
  }

  /** A duration such as {@code 250ms} or {@code 1h30m}. It may be zero. */
  public static Option<Duration> duration(String name, String help) {
    return of(name, "duration", help, scalar(Units.DURATION_FORM, "24h", Units::duration));
  }

  /** A positive rate such as {@code 600/m}, read as events per second. */
  public static Option<Double> rate(String name, String help) {
    return of(name, "rate", help, scalar("a rate per s, m, h or d", "10/s", Units::perSecond));
  }

  /** A share from 0 to 1, which may be typed as a percentage. */
  public static Option<Double> fraction(String name, String help) {
    return of(
        name,
        "fraction",
        help,
        scalar("a fraction from 0 to 1, or a percentage", "0.5%", Units::fraction));
  }

  /** An absolute http or https URL. */
  public static Option<URI> httpUrl(String name, String help) {
    return of(
        name,
        "URL",
        help,
        scalar("an http or https URL", "https://example.com/path", Option::asHttpUrl));
  }

  /** A path, which starts at the config file's folder if it is relative. */
  public static Option<Path> path(String name, String help) {
    return of(
        name,
        "path",
        help,
        (section, key) -> scalar("a path", "./docs", section::resolve).read(section, key));
  }

  /** One of an enum's constants, in any letter case. */
  public static <E extends Enum<E>> Option<E> choice(String name, Class<E> type, String help) {
    List<String> names = Stream.of(type.getEnumConstants()).map(EnumNames::of).toList();
    String expected = "one of " + String.join(", ", names);
    return of(
        name, expected, help, scalar(expected, names.get(0), text -> EnumNames.parse(type, text)));
  }

  /**
   * One value with a syntax of its own.
   *
   * @param expected completes "must be" in the error for a wrong value, as in "a size"
   * @param example a good value, for that error's advice
   * @param parser returns empty for a wrong value
   */
  public static <T> Option<T> parsed(
      String name,
      String expected,
      String example,
      Function<String, Optional<T>> parser,
      String help) {
    return of(name, "text", help, scalar(expected, example, parser));
  }

  /** A nested section that may hold only these options. Absent means empty. */
  public static Option<Settings> section(
      String name, List<? extends Option<?>> options, String help) {
    return new Option<>(
        new Form<>(name, SECTION, help, List.copyOf(options), Settings::section),
        List.of(),
        "",
        null,
        false);
  }

  /**
   * A nested section whose keys the user chooses, such as HTTP headers. Absent means empty. Read it
   * with {@link Settings#keys} and {@link Settings#text}.
   */
  public static Option<Settings> map(String name, String help) {
    return of(name, MAP, help, Settings::section);
  }

  /** Adds a default, spelt as in the config. Only a list takes more than one value. */
  public Option<T> orElse(String... typed) {
    if (typed.length == 0
        || (typed.length > 1 && !type().equals(LIST))
        || isNested()
        || isRequired()) {
      throw new IllegalArgumentException("The option '" + name() + "' cannot have this default.");
    }
    return new Option<>(form, List.of(typed), whenAbsent, example, secret);
  }

  /** Says, for the documentation, what applies without the key where no fixed value does. */
  public Option<T> whenAbsent(String description) {
    return new Option<>(form, defaults, description, example, secret);
  }

  /** Makes {@link Settings#get} refuse a config that lacks the key, and suggest this example. */
  public Option<T> required(String example) {
    if (!defaults.isEmpty()) {
      throw new IllegalArgumentException("The option '" + name() + "' has a default.");
    }
    return new Option<>(form, defaults, whenAbsent, example, secret);
  }

  /**
   * Marks a credential. The engine masks its value in whatever the connector reports, and {@code
   * doctor} notes if it is written in the config as plain text. In a {@link #map}, that applies to
   * the entries whose names suggest a credential, such as {@code Authorization}.
   */
  public Option<T> secret() {
    return new Option<>(form, defaults, whenAbsent, example, true);
  }

  public String name() {
    return form.name();
  }

  /** A word or phrase for the documentation, such as "duration". */
  public String type() {
    return form.type();
  }

  public String help() {
    return form.help();
  }

  /** What {@link #orElse} was given, or an empty list. */
  public List<String> defaults() {
    return defaults;
  }

  /** What {@link #whenAbsent(String)} was given, or an empty text. */
  public String whenAbsent() {
    return whenAbsent;
  }

  public boolean isRequired() {
    return example != null;
  }

  public boolean isSecret() {
    return secret;
  }

  /** Whether it is a {@link #section} or a {@link #map}. */
  public boolean isNested() {
    return type().equals(SECTION) || type().equals(MAP);
  }

  /** The options of a {@link #section}, and otherwise none. */
  public List<Option<?>> options() {
    return form.options();
  }

  @Override
  public String toString() {
    return name();
  }

  @Nullable String example() {
    return example;
  }

  Optional<T> readFrom(Settings section) {
    return form.parser().read(section, name());
  }

  private static <T> Option<T> of(String name, String type, String help, Parser<T> parser) {
    return new Option<>(
        new Form<>(name, type, help, List.of(), parser), List.of(), "", null, false);
  }

  private static <T> Parser<T> scalar(
      String expected, String example, Function<String, Optional<T>> parser) {
    return (section, key) -> {
      Optional<String> text = section.text(key);
      Optional<T> value = text.isEmpty() ? Optional.empty() : parser.apply(text.get());
      if (text.isPresent() && value.isEmpty()) {
        throw section.wrong(key, "must be " + expected, "Write it as in " + key + ": " + example);
      }
      return value;
    };
  }

  private static Optional<Boolean> asFlag(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> Optional.of(true);
      case "false", "no", "off" -> Optional.of(false);
      default -> Optional.empty();
    };
  }

  private static Optional<Integer> asInteger(String text, int min, int max) {
    return Optional.of(text.strip().replace("_", ""))
        .filter(digits -> digits.matches("-?\\d{1,18}"))
        .map(Long::parseLong)
        .filter(number -> number >= min && number <= max)
        .map(Long::intValue);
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
}
