package dev.staygone.engine;

import dev.staygone.guard.Guard;
import dev.staygone.guard.TableGuard;
import dev.staygone.registry.RegisteredSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the guards of an installation. */
public record Guards(Engine engine) {
  /**
   * The guard that these names mean, unless the config has no such table. A null sink means the
   * source's own.
   */
  public Optional<Guard> find(RegisteredSource source, @Nullable String sink) {
    return sink == null ? TableGuard.of(source) : Optional.empty();
  }

  /**
   * The guards that the config asks for or that were seen installed, as far as the config can reach
   * them.
   */
  public List<Guard> expected() {
    return engine.sources().all().stream()
        .flatMap(source -> TableGuard.expectedOn(source).stream())
        .toList();
  }
}
