package dev.staygone.bench;

import dev.staygone.fixtures.TestLedger;
import dev.staygone.spi.SinkType;
import dev.staygone.spi.internal.EnumNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A SQL table, loaded with the very rows that the sink wrote. */
record TableTarget(SinkType type, Setup.Store kind, TestLedger database) implements Target {
  @Override
  public Map<String, ?> settings(Place place) {
    return Map.of("url", database.url(), "table", EnumNames.of(place));
  }

  @Override
  public List<Load> load(List<Item> items) {
    String table = EnumNames.of(Place.PLAIN);
    BulkLoad rows = BulkLoad.ofRowsIn(database, EnumNames.of(Place.OURS));
    List<Load> loads = new ArrayList<>();
    for (BulkLoad.Method method : BulkLoad.Method.of(kind)) {
      if (!loads.isEmpty()) {
        database.execute("truncate " + table);
      }
      loads.add(new Load(EnumNames.of(method), rows.nanosInto(table, method)));
      Target.requireCount(database.number("select count(*) from " + table), Target.chunksIn(items));
    }
    return loads;
  }

  @Override
  public void close() {
    database.close();
  }
}
