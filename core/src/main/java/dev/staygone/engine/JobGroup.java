package dev.staygone.engine;

import dev.staygone.registry.RegisteredSource;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/**
 * Lanes that belong together in one process, and that one process at a time is enough for.
 *
 * @param term how long a worker keeps them before they may move. Each new shift begins with a sync.
 */
public record JobGroup(String name, Duration term, Consumer<Service> addJobs) {
  private static final Duration DEFAULT_TERM = Duration.ofHours(1);

  public JobGroup(String name, Consumer<Service> lanes) {
    this(name, DEFAULT_TERM, lanes);
  }

  /** Everything for a source but its passes, which are {@link PassSteps}. */
  public static JobGroup reading(RegisteredSource source) {
    Duration term =
        source instanceof RegisteredSource.Pulled pulled
            ? Collections.max(List.of(DEFAULT_TERM, pulled.syncEvery()))
            : DEFAULT_TERM;
    return new JobGroup(
        "source " + source.name(), term, service -> service.addSource(source, false));
  }
}
