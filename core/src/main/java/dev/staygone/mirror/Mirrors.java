package dev.staygone.mirror;

import dev.staygone.ledger.Ledger;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Spelling;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An installation's sources, and the erasure window that they share.
 *
 * @param all the configured ones, in the config's order
 */
public record Mirrors(List<Mirror> all, List<Mirror.Departed> departed, Duration erasureWindow) {
  public static final Duration ERASURE_WINDOW = Duration.ofDays(3);

  public Mirrors(List<Mirror> all) {
    this(all, ERASURE_WINDOW);
  }

  public Mirrors(List<Mirror> all, Duration erasureWindow) {
    this(all, List.of(), erasureWindow);
  }

  /** Finds each of a config's sources in the ledger, by its name or by what it points at. */
  public static Mirrors bind(
      Ledger ledger, Map<String, SourceConfig> sources, Duration erasureWindow) {
    return Binding.bind(ledger, sources, erasureWindow);
  }

  /** The configured and the departed, whose records may still be in the sinks. */
  public List<Mirror> withDeparted() {
    return Stream.<Mirror>concat(all.stream(), departed.stream()).toList();
  }

  public Mirror watched(String name) {
    return withDeparted().stream()
        .filter(mirror -> mirror.name().equals(name))
        .findFirst()
        .orElseGet(() -> named(name));
  }

  public Mirror.Departed departed(String name) {
    if (find(name).isPresent()) {
      throw Problem.badInput(
          "Source '" + name + "' is still in the config.", "Remove it there first.");
    }
    return departed.stream()
        .filter(mirror -> mirror.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                Problem.notFound(
                    "No source '" + name + "' has left the config.",
                    Spelling.advice(name, departed.stream().map(Mirror::name).toList())));
  }

  /** The one whose records a store holds under this name, which may be an earlier one. */
  public Optional<Mirror> storedAs(String name) {
    return all.stream().filter(mirror -> mirror.ledger().names().contains(name)).findFirst();
  }

  /** The configured sources' windows, by name. */
  public Map<String, Window> windows() {
    return all.stream().collect(Collectors.toMap(Mirror::name, Mirror::window));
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
