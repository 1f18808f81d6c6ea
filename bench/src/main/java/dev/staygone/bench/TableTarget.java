package dev.staygone.bench;

import dev.staygone.review.Item;
import dev.staygone.spi.Names;
import dev.staygone.spi.SinkType;
import dev.staygone.testkit.ledger.TestLedger;
import dev.staygone.window.Load;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A SQL table, loaded with the very rows that the sink wrote. */
record TableTarget(SinkType type, Setup.Store kind, TestLedger database) implements Target {
  @Override
  public Map<String, ?> settings(Place place) {
    return Map.of("url", database.url(), "table", Names.of(place));
  }

  @Override
  public List<Load> load(List<Item> items) {
    String table = Names.of(Place.PLAIN);
    BulkLoad rows = BulkLoad.ofRowsIn(database, Names.of(Place.OURS));
    List<Load> loads = new ArrayList<>();
    for (BulkLoad.Method method : BulkLoad.Method.of(kind)) {
      if (!loads.isEmpty()) {
        database.execute("truncate " + table);
      }
      loads.add(new Load(Names.of(method), rows.nanosInto(table, method)));
      Target.requireCount(database.number("select count(*) from " + table), Target.chunksIn(items));
    }
    return loads;
  }

  @Override
  public void close() {
    database.close();
  }
}
