package dev.staygone.engine;

import dev.staygone.mirror.Mirror;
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
public record Duty(String name, Duration shift, Consumer<Service> lanes) {
  private static final Duration SHIFT = Duration.ofHours(1);

  public Duty(String name, Consumer<Service> lanes) {
    this(name, SHIFT, lanes);
  }

  /** Everything for a source but its passes, which are {@link PassSteps}. */
  public static Duty reading(Mirror mirror) {
    Duration shift =
        mirror instanceof Mirror.Pulled pulled
            ? Collections.max(List.of(SHIFT, pulled.syncEvery()))
            : SHIFT;
    return new Duty("source " + mirror.name(), shift, service -> service.follow(mirror, false));
  }
}
