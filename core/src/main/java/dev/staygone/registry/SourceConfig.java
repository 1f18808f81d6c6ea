package dev.staygone.registry;

import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.SourcePolicy;
import dev.staygone.ledger.TextFormat;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Source;
import dev.staygone.spi.internal.EnumNames;
import dev.staygone.sync.PullSettings;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One entry of {@code sources}, checked but not yet bound to a ledger. */
public sealed interface SourceConfig {
  Window window();

  /** Finds the source in the ledger, or adds it. */
  RegisteredSource register(Ledger ledger, String name);

  /** A source that we list and fetch from. */
  record Pulled(
      String type, SourcePolicy policy, Window window, PullSettings pull, Duration syncEvery)
      implements SourceConfig {
    @Override
    public RegisteredSource register(Ledger ledger, String name) {
      SourceLedger source =
          identity()
              .map(it -> ledger.source(name, policy, it))
              .orElseGet(() -> ledger.source(name, true, policy));
      return new RegisteredSource.Pulled(type, source, window, pull, syncEvery);
    }

    /** Empty if the connector is broken. Its runs then fail with the cause. */
    Optional<Source.Identity> identity() {
      try {
        TextFormat format = policy.textFormat();
        return Optional.of(
            pull.source()
                .identity()
                .with("text_format", format == TextFormat.PLAIN ? null : EnumNames.of(format)));
      } catch (Problem broken) {
        return Optional.empty();
      }
    }
  }

  /**
   * A source whose writers send batches.
   *
   * @param renamedFrom its earlier name. A pushed source has no location by which to recognize it.
   */
  record Pushed(
      SourcePolicy policy, Window window, Set<String> recreateWriters, @Nullable String renamedFrom)
      implements SourceConfig {
    public Pushed(SourcePolicy policy, Window window, Set<String> recreateWriters) {
      this(policy, window, recreateWriters, null);
    }

    @Override
    public RegisteredSource register(Ledger ledger, String name) {
      return new RegisteredSource.Pushed(
          ledger.source(name, false, policy), window, recreateWriters);
    }
  }
}
