package dev.staygone.app.config;

import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.Policy;
import dev.staygone.mirror.Mirror;
import dev.staygone.mirror.Window;
import dev.staygone.sync.Pull;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One entry of {@code sources}, checked but not yet bound to a ledger. */
public sealed interface SourceConfig {
  Mirror bind(Ledger ledger, String name);

  /**
   * A source that we ask.
   *
   * @param rate its limit in requests a second, if it has one
   */
  record Pulled(
      String type,
      Policy policy,
      Window window,
      Pull pull,
      Duration syncEvery,
      @Nullable Double rate)
      implements SourceConfig {
    @Override
    public Mirror bind(Ledger ledger, String name) {
      return new Mirror.Pulled(type, ledger.source(name, true, policy), window, pull, syncEvery);
    }
  }

  /** A source whose writers send batches. */
  record Pushed(Policy policy, Window window, Set<String> recreateWriters) implements SourceConfig {
    @Override
    public Mirror bind(Ledger ledger, String name) {
      return new Mirror.Pushed(ledger.source(name, false, policy), window, recreateWriters);
    }
  }
}
