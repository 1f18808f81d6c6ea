package dev.staygone.guard;

import dev.staygone.spi.Problem;
import dev.staygone.storage.sql.SqlWriter;

/**
 * The transactions that were writing to an index when its latest witnesses committed. Their rows
 * may have passed before that, and no scan sees them yet. So a scan proves something only once they
 * have ended. No writer waits for this.
 */
final class OverlappingWriters {
  private static final int LOOKS = 30;
  private static final long PAUSE_MILLIS = 100;

  private OverlappingWriters() {}

  /** Call it after the witnesses have committed. It does nothing if none is new. */
  static void note(SqlWriter sql, GuardHome home) {
    if (!sql.exists(
        home.sql("${guard}noted join ${guard}state on place = concat(ledger, ' ', copied)"))) {
      sql.update(
          home.sql("insert into ${guard}overlap select ${guard}writers() on conflict do nothing"));
      forgetPlace(sql, home);
      sql.update(
          home.sql(
              "insert into ${guard}noted select concat(ledger, ' ', copied) from ${guard}state"));
    }
  }

  /** Call it with a witness that the journal does not have. */
  static void forgetPlace(SqlWriter sql, GuardHome home) {
    sql.update(home.sql("delete from ${guard}noted"));
  }

  static boolean haveEnded(InstalledGuard guard) {
    for (int look = 0; look < LOOKS; look++) {
      if (!guard.database().transaction(sql -> anyRemains(sql, guard.home()))) {
        return true;
      }
      try {
        Thread.sleep(PAUSE_MILLIS);
      } catch (InterruptedException e) {
        throw Problem.interrupted();
      }
    }
    return false;
  }

  /** Any of them may have become a prepared transaction, which has another name. */
  private static boolean anyRemains(SqlWriter sql, GuardHome home) {
    note(sql, home);
    sql.update(
        home.sql(
            "delete from ${guard}overlap where not exists (select from ${guard}writers() open where open in (writer, 'prepared'))"));
    return sql.exists(home.sql("${guard}overlap"));
  }
}
