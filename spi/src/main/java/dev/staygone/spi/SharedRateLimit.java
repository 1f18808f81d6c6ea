package dev.staygone.spi;

import java.time.Duration;

/**
 * Gives out a rate limit's permits, shared by every process of an installation. Sources are named
 * by their keys in the config.
 */
public interface SharedRateLimit {
  /** For a process that shares its rate limit with no other. */
  SharedRateLimit UNSHARED =
      new SharedRateLimit() {
        @Override
        public Permit next(String source, Duration interval) {
          return new Permit(Duration.ZERO, true);
        }

        @Override
        public void hold(String source, Duration time) {}
      };

  /**
   * Takes the next permit, which comes at least an interval after any other.
   *
   * @throws Problem for an outage
   */
  Permit next(String source, Duration interval);

  /** Gives out no permit for this long, because the source asked for that. */
  void hold(String source, Duration time);

  /**
   * The result of {@link #next}.
   *
   * @param after the time until the permit may be used or, where none was given, until the hold
   *     ends
   */
  record Permit(Duration after, boolean given) {}
}
