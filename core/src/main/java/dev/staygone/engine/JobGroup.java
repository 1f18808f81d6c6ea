package dev.staygone.engine;

import dev.staygone.registry.RegisteredSource;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/**
 * Lanes that belong together in one process, and that one process at a time is enough for.
 *
 * @param shift how long a worker keeps them before they may move. Each new shift begins with a
 *     sync.
 */
public record JobGroup(String name, Duration shift, Consumer<Service> lanes) {
  private static final Duration SHIFT = Duration.ofHours(1);

  public JobGroup(String name, Consumer<Service> lanes) {
    this(name, SHIFT, lanes);
  }

  /** Everything for a source but its passes, which are {@link PassSteps}. */
  public static JobGroup reading(RegisteredSource source) {
    Duration shift =
        source instanceof RegisteredSource.Pulled pulled
            ? Collections.max(List.of(SHIFT, pulled.syncEvery()))
            : SHIFT;
    return new JobGroup("source " + source.name(), shift, service -> service.follow(source, false));
  }
}
