package dev.staygone.registry;

import dev.staygone.ledger.SourcePolicy;
import dev.staygone.sync.PullSettings;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One entry of {@code sources}, checked but not yet bound to a ledger. */
public sealed interface SourceConfig {
  Window window();

  /** A source that we ask. */
  record Pulled(
      String type, SourcePolicy policy, Window window, PullSettings pull, Duration syncEvery)
      implements SourceConfig {}

  /**
   * A source whose writers send batches.
   *
   * @param renamedFrom its earlier name, since it points at nothing that it could be known by
   */
  record Pushed(
      SourcePolicy policy, Window window, Set<String> recreateWriters, @Nullable String renamedFrom)
      implements SourceConfig {
    public Pushed(SourcePolicy policy, Window window, Set<String> recreateWriters) {
      this(policy, window, recreateWriters, null);
    }
  }
}
