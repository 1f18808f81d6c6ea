package dev.staygone.guard;

import dev.staygone.ledger.Pause;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceState;
import java.time.Duration;
import java.util.Optional;

/**
 * Keeps a table guard's pause and the ledger's the same. Either may pause, and only the ledger
 * resumes.
 */
final class GuardPause {
  private GuardPause() {}

  static void exchange(InstalledGuard guard) {
    GuardHome home = guard.home();
    SourceState state = guard.source().read(ReadTransaction::state);
    Duration period = guard.source().policy().stop().rejectionPeriod();
    Optional<Pause.Condition> tripped =
        guard
            .database()
            .transaction(
                sql -> {
                  // A number that fell comes from a restored ledger, and is no resume.
                  if (sql.exists(home.sql("${guard}state where resumed < ?"), state.resumed())) {
                    sql.update(home.sql("delete from ${guard}pause"));
                    sql.update(home.sql("delete from ${guard}strike"));
                  }
                  sql.update(
                      home.sql("update ${guard}state set resumed = ? where resumed <> ?"),
                      state.resumed(),
                      state.resumed());
                  sql.update(
                      home.sql(
                          "delete from ${guard}strike where key is not null and at < now() - ? * interval '1 millisecond'"),
                      period.toMillis());
                  state
                      .pause()
                      .ifPresent(
                          pause ->
                              sql.update(
                                  home.sql(
                                      "insert into ${guard}pause (condition) select ? where not exists (select from ${guard}pause)"),
                                  pause.condition()));
                  return sql.first(
                      home.sql("select condition from ${guard}pause order by number limit 1"),
                      row -> row.constant(Pause.Condition.class));
                });
    if (tripped.isPresent() && state.pause().isEmpty()) {
      guard
          .source()
          .update(
              tx -> {
                if (tx.state().resumed() == state.resumed()) {
                  tx.stopConditions().pause(tripped.get());
                }
              });
    }
  }
}
