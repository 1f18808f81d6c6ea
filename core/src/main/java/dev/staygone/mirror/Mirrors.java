package dev.staygone.mirror;

import dev.staygone.spi.Problem;
import dev.staygone.spi.Spelling;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The configured sources, in the config's order, and the erasure window that they share. */
public record Mirrors(List<Mirror> all, Duration erasureWindow) {
  public static final Duration ERASURE_WINDOW = Duration.ofDays(3);

  public Mirrors(List<Mirror> all) {
    this(all, ERASURE_WINDOW);
  }

  public List<String> names() {
    return all.stream().map(Mirror::name).toList();
  }

  public Optional<Mirror> find(String name) {
    return all.stream().filter(mirror -> mirror.name().equals(name)).findFirst();
  }

  public Mirror named(String name) {
    return find(name)
        .orElseThrow(
            () ->
                Problem.notFound(
                    "The config has no source '" + name + "'.", Spelling.advice(name, names())));
  }

  /** The named one, or all where there is no name. */
  public List<Mirror> oneOrAll(@Nullable String name) {
    return name == null ? all : List.of(named(name));
  }

  public Mirror.Pushed pushed(String name) {
    if (named(name) instanceof Mirror.Pushed pushed) {
      return pushed;
    }
    throw Problem.badInput(
        "Source '" + name + "' is pulled, so it takes no batches.",
        "Send them to a source with type: push, or run: staygone sync " + name);
  }
}
