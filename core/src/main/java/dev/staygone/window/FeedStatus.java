package dev.staygone.window;

import dev.staygone.feed.tables.FeedLog;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Feed;
import dev.staygone.spi.Problem;
import dev.staygone.sync.FeedTrust;
import dev.staygone.sync.PullSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The state of a source's feed.
 *
 * @param drainedAt the start of the last recorded read that reached the end of the feed
 * @param trusted whether the window relies on the feed
 * @param missed deletions that another path found, and that the feed never reported
 * @param retainedBytes the disk space that the source uses for this feed, or null if unknown
 */
public record FeedStatus(
    Phase state,
    Duration every,
    @Nullable Instant drainedAt,
    boolean trusted,
    long missed,
    long expiries,
    @Nullable Long retainedBytes) {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

  /** Whether it has a position to read from. */
  public enum Phase {
    NOT_STARTED,
    /** The source will not give this account a feed. */
    REFUSED,
    STARTED,
    /** The config has turned it off. */
    OFF
  }

  /**
   * Returns null for a source that has no feed. It calls the source, so use it outside a
   * transaction.
   */
  static @Nullable FeedStatus read(RegisteredSource source) {
    if (!(source instanceof RegisteredSource.Pulled pulled)
        || pulled.pull().source().feed().isEmpty()) {
      return null;
    }
    PullSettings.FeedSettings settings = pulled.pull().feedSettings();
    Feed feed = pulled.pull().source().feed().orElseThrow();
    Long retained = retained(feed);
    return source
        .ledger()
        .read(
            tx -> {
              FeedLog.Entry entry = FeedLog.in(tx).read();
              Phase phase =
                  entry.position() != null
                      ? Phase.STARTED
                      : entry.refused() ? Phase.REFUSED : Phase.NOT_STARTED;
              return new FeedStatus(
                  settings == null ? Phase.OFF : phase,
                  settings == null ? feed.interval() : settings.every(),
                  entry.drainedAt(),
                  FeedTrust.holds(pulled.pull(), tx, source.ledger().ledger().now()),
                  entry.missed(),
                  entry.expiries(),
                  retained);
            });
  }

  /** Uses a short timeout, since the status matters most while a source is down. */
  private static @Nullable Long retained(Feed feed) {
    FutureTask<OptionalLong> call = new FutureTask<>(feed::retainedBytes);
    Thread thread = new Thread(call, "staygone-retained");
    thread.setDaemon(true);
    thread.start();
    try {
      return call.get(LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS).stream()
          .boxed()
          .findFirst()
          .orElse(null);
    } catch (ExecutionException | TimeoutException unanswered) {
      return null;
    } catch (InterruptedException e) {
      throw Problem.interrupted();
    } finally {
      call.cancel(true);
    }
  }
}
