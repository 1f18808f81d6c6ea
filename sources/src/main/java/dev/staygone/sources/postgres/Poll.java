package dev.staygone.sources.postgres;

import dev.staygone.spi.Source;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds new and changed rows where there is no feed, by the transaction that wrote each. The cursor
 * is the oldest transaction that was still open, so a late commit is never skipped.
 */
record Poll(Server server, Mapping mapping, BooleanSupplier feedIsWorking)
    implements Source.ChangeList {
  private static final int PAGE = 5_000;

  /** A row holds 32 bits of its transaction's number, which can be compared only this far. */
  private static final long FURTHEST = 1L << 30;

  @Override
  public String read(@Nullable String cursor, Consumer<List<Source.Event>> pages) {
    return server.with(
        session -> {
          long now = Snapshot.take(session).oldestOpen();
          // A scan of the table would add nothing to the feed.
          if (!feedIsWorking.getAsBoolean()) {
            Table table = Table.describe(session, mapping);
            long since =
                cursor != null && cursor.matches("\\d{1,18}") ? Long.parseLong(cursor) : -1;
            if (since < 0 || since > now || now - since > FURTHEST) {
              scan(session, table, "true", pages);
            } else if (table.pollable()) {
              scan(
                  session,
                  table,
                  "age(t.xmin) between 0 and age(xid('" + since + "'::xid8))",
                  pages);
            }
          }
          return String.valueOf(now);
        });
  }

  private static void scan(
      Session session, Table table, String condition, Consumer<List<Source.Event>> pages)
      throws SQLException {
    Selection selection = new Selection(table);
    List<Source.Event> page = new ArrayList<>();
    session.stream(
        "select %s from %s t where %s".formatted(selection.keyAndVersion(), table.sql(), condition),
        row -> {
          page.add(
              new Source.Event(
                  selection.id(row), selection.isMarked(row) ? null : selection.version(row)));
          if (page.size() == PAGE) {
            pages.accept(List.copyOf(page));
            page.clear();
          }
        });
    if (!page.isEmpty()) {
      pages.accept(page);
    }
  }
}
