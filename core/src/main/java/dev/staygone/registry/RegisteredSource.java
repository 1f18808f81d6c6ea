package dev.staygone.registry;

import dev.staygone.ledger.SourceLedger;
import dev.staygone.sync.PullRun;
import dev.staygone.sync.PullSettings;
import dev.staygone.workspace.Workspace;
import java.time.Duration;
import java.util.Set;

/** One source that is, or was, in the config. */
public sealed interface RegisteredSource {
  /** As the config spells it. */
  String type();

  SourceLedger ledger();

  Window window();

  default String name() {
    return ledger().name();
  }

  /**
   * Whether the window depends on probing every record in rotation. It does not if the rotation is
   * only a backstop to a trusted feed.
   */
  default boolean provesByRotation() {
    return false;
  }

  /**
   * A source that we list and fetch from.
   *
   * @param syncEvery how often a service looks for its changes
   */
  record Pulled(
      String type, SourceLedger ledger, Window window, PullSettings pull, Duration syncEvery)
      implements RegisteredSource {
    @Override
    public boolean provesByRotation() {
      Duration every = pull.probeEvery();
      return every != null && window.fits(every, Duration.ZERO);
    }

    public PullRun run(Workspace workspace) {
      return new PullRun(ledger, pull, workspace);
    }
  }

  /** A source that has left the config, with the window that it last had. */
  record Departed(SourceLedger ledger, Window window) implements RegisteredSource {
    @Override
    public String type() {
      return "departed";
    }
  }

  /**
   * A source whose writers send batches.
   *
   * @param recreateWriters those whose recreate marker is trusted
   */
  record Pushed(SourceLedger ledger, Window window, Set<String> recreateWriters)
      implements RegisteredSource {
    public static final String TYPE = "push";

    @Override
    public String type() {
      return TYPE;
    }
  }
}
