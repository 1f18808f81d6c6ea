package dev.staygone.alert;

import dev.staygone.ledger.FeatureTables;
import dev.staygone.ledger.Pause;
import dev.staygone.ledger.WriteTransaction;
import java.util.Set;

/** Opens and resolves a paused source's alert, and lets alerts follow a renamed source. */
public final class AlertTables implements FeatureTables {
  @Override
  public Set<String> contentFreeTables() {
    return Set.of("staygone_alert", "staygone_page");
  }

  @Override
  public void onPause(WriteTransaction tx, Pause pause) {
    String name = tx.source().name();
    Alerts.in(tx).raise(pauseOf(tx), pause.summary(name), pause.nextStep(name), tx.now());
  }

  @Override
  public void onResume(WriteTransaction tx) {
    Alerts.in(tx).resolve(pauseOf(tx), tx.now());
  }

  @Override
  public void onRename(WriteTransaction tx, String newName) {
    Alerts.in(tx).rename(tx.source().name(), newName);
  }

  private static Alerts.Topic pauseOf(WriteTransaction tx) {
    return new Alerts.Topic(Alerts.Kind.PAUSE, tx.source().name(), "");
  }
}
