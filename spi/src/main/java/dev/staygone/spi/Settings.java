package dev.staygone.spi;

import dev.staygone.spi.internal.SpellingAdvice;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One section of the config. Read a declared {@link Option} with {@link #get} or {@link #find}. The
 * methods that take a key's name are for sections whose keys the user chooses.
 *
 * <p>A wrong value gives a {@link Problem} that names the whole key and the fix. Values are never
 * quoted back, since any may be a secret. Reading a key that the connector did not declare is a
 * programming error, and throws {@link IllegalStateException}.
 */
public final class Settings {

  private final String path;
  private final Map<String, ?> values;
  private final Path base;

  /** Null where any key may be read. */
  private final @Nullable List<Option<?>> declared;

  private Settings(
      String path, Map<String, ?> values, Path base, @Nullable List<Option<?>> declared) {
    this.path = path;
    this.values = values;
    this.base = base;
    this.declared = declared;
  }

  /**
   * Wraps a tree of maps, lists and scalars. A scalar is read as the text that was typed.
   *
   * @param path the section's own key, such as {@code sources.wiki}, or empty at the top
   * @param base where relative paths start
   */
  public static Settings of(String path, Map<String, ?> values, Path base) {
    return new Settings(path, values, base, null);
  }

  /**
   * Checks this section and those within it, and returns a view that reads only these options. The
   * engine does this before it opens a connector. Sections of the same name are merged.
   *
   * @throws Problem for an unknown key or a value of the wrong type. A missing key is reported by
   *     {@link #get}, so that a misspelt one is reported as such.
   */
  public Settings checked(List<? extends Option<?>> options) {
    Settings view = new Settings(path, values, base, List.copyOf(options));
    List<String> known = options.stream().map(Option::name).toList();
    for (String key : values.keySet()) {
      if (!known.contains(key)) {
        throw Problem.badInput(
            "The config has an unknown key '" + name(key) + "'.",
            SpellingAdvice.advice(key, known));
      }
    }
    for (Option<?> option : options) {
      if (view.has(option.name())
          && option.readFrom(view).orElse(null) instanceof Settings nested
          && nested.declared != null) {
        nested.checked(nested.declared);
      }
    }
    return view;
  }

  /**
   * Returns the option's value, or else its default.
   *
   * @throws Problem if it is required, and absent or empty
   * @throws IllegalStateException if it is absent and has no default, for which use {@link #find}
   */
  public <T> T get(Option<T> option) {
    Optional<T> value = find(option);
    String example = option.example();
    if (example != null) {
      return value
          .filter(it -> !"".equals(it) && !List.of().equals(it))
          .orElseThrow(() -> missing(option.name(), example));
    }
    if (value.isEmpty() && option.isNested()) {
      value = readAs(option, Map.of());
    } else if (value.isEmpty() && option.type().equals(Option.LIST)) {
      value = readAs(option, List.of());
    }
    return value.orElseThrow(
        () ->
            new IllegalStateException(
                "The option '" + option + "' has no default. Read it with find."));
  }

  /** Returns the option's value, or else its default if it has one. */
  public <T> Optional<T> find(Option<T> option) {
    if (declared != null && !declared.contains(option)) {
      throw undeclared(option.name());
    }
    List<String> defaults = option.defaults();
    return has(option.name()) || defaults.isEmpty()
        ? option.readFrom(this)
        : readAs(option, defaults.size() == 1 ? defaults.get(0) : defaults);
  }

  /** The section's own key, such as {@code sources.wiki}. */
  public String key() {
    return path;
  }

  /** The keys in the order they were written. */
  public List<String> keys() {
    return List.copyOf(values.keySet());
  }

  /** Whether the config gives the key a value. A default does not count. */
  public boolean has(String key) {
    return value(key) != null;
  }

  /** Reads one value as it was typed, without any default. */
  public Optional<String> text(String key) {
    return Optional.ofNullable(value(key)).map(value -> scalar(key, value));
  }

  /** Reads a value that must be there. The example shows up in the advice. */
  public String required(String key, String example) {
    return text(key).filter(text -> !text.isEmpty()).orElseThrow(() -> missing(key, example));
  }

  /** Reads a list, or one value as a list of one. It is empty if absent. */
  public List<String> texts(String key) {
    return value(key) instanceof List<?> list
        ? list.stream().map(item -> scalar(key, item)).toList()
        : text(key).stream().toList();
  }

  public Optional<Settings> section(String key) {
    Object value = value(key);
    if (value == null) {
      return Optional.empty();
    }
    if (!(value instanceof Map<?, ?> map)) {
      throw wrong(
          key, "must be a section of keys and values", "Write it as " + key + ": {key: value}.");
    }
    Map<String, Object> section = new LinkedHashMap<>();
    map.forEach((name, item) -> section.put(String.valueOf(name), item));
    return Optional.of(new Settings(name(key), section, base, declaredWithin(key)));
  }

  /** Reads a section that may be absent. */
  public Settings sectionOrEmpty(String key) {
    return section(key)
        .orElseGet(() -> new Settings(name(key), Map.of(), base, declaredWithin(key)));
  }

  /** Resolves a path that is part of a value, as {@link Option#path} would. Empty for no path. */
  public Optional<Path> resolve(String text) {
    if (text.isEmpty() || text.indexOf(0) >= 0) {
      return Optional.empty();
    }
    String expanded =
        text.startsWith("~/") ? System.getProperty("user.home") + text.substring(1) : text;
    return Optional.of(base.resolve(expanded).normalize());
  }

  /** Builds the error for a key that other values make necessary. */
  public Problem missing(String key, String example) {
    return wrong(key, "is missing", "Add it, as in " + key + ": " + example);
  }

  /** Builds the error for a value that only its reader can judge, as in "must hold {id}". */
  public Problem wrong(String key, String complaint, String fix) {
    return Problem.badInput("The config key '" + name(key) + "' " + complaint + ".", fix);
  }

  private <T> Optional<T> readAs(Option<T> option, Object typed) {
    return option.readFrom(new Settings(path, Map.of(option.name(), typed), base, declared));
  }

  private @Nullable Object value(String key) {
    if (declared != null && named(declared, key).isEmpty()) {
      throw undeclared(key);
    }
    return values.get(key);
  }

  private @Nullable List<Option<?>> declaredWithin(String key) {
    if (declared == null) {
      return null;
    }
    List<Option<?>> within = new ArrayList<>();
    for (Option<?> option : named(declared, key)) {
      if (!option.type().equals(Option.SECTION)) {
        return null;
      }
      within.addAll(option.options());
    }
    return within;
  }

  private static List<Option<?>> named(List<Option<?>> options, String key) {
    List<Option<?>> named = new ArrayList<>();
    for (Option<?> option : options) {
      if (option.name().equals(key)) {
        named.add(option);
      }
    }
    return named;
  }

  private IllegalStateException undeclared(String key) {
    return new IllegalStateException(
        "The option '" + name(key) + "' is read, and is not among those declared.");
  }

  private String scalar(String key, @Nullable Object value) {
    if (value == null || value instanceof Map || value instanceof List) {
      throw wrong(
          key, "must hold plain text", "Give one value, in quotes if it begins with { or [.");
    }
    return value.toString();
  }

  private String name(String key) {
    return path.isEmpty() ? key : path + "." + key;
  }
}
