package dev.staygone.window;

import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Feed;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One way in which deletions can be found, whether a source has it, and which ones it cannot see.
 */
public record DeletionPath(Kind path, boolean enabled, String misses) {
  public enum Kind {
    RECONCILIATION,
    CHANGES,
    FEED,
    TRASH,
    ROTATION,
    WRITERS
  }

  static List<DeletionPath> of(RegisteredSource source, @Nullable FeedStatus feed) {
    if (source instanceof RegisteredSource.Departed) {
      return List.of();
    }
    if (!(source instanceof RegisteredSource.Pulled pulled)) {
      return List.of(new DeletionPath(Kind.WRITERS, true, "any deletion that no writer sends"));
    }
    return List.of(
        new DeletionPath(
            Kind.RECONCILIATION,
            true,
            "a trashed or restricted record that is still listed at the same version"),
        new DeletionPath(
            Kind.CHANGES,
            pulled.pull().source().changeList().isPresent(),
            "every record that was simply removed, since it is no longer there to be returned"),
        new DeletionPath(
            Kind.FEED,
            feed != null
                && (feed.state() == FeedStatus.Phase.STARTED
                    || feed.state() == FeedStatus.Phase.NOT_STARTED),
            pulled.pull().source().feed().map(Feed::misses).orElse("everything")),
        new DeletionPath(
            Kind.TRASH,
            pulled.pull().source().trash().isPresent(),
            "every record that skipped the trash or was purged from it, and lost access"),
        new DeletionPath(
            Kind.ROTATION,
            pulled.pull().probeEvery() != null,
            "whatever happened since a record's last turn"));
  }
}
