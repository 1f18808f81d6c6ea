package dev.staygone.app;

import dev.staygone.fixtures.stores.TestTable;
import dev.staygone.testkit.SourceFixture;
import java.util.Map;

class PostgresSourceTest extends MirrorContract {
  private TestTable table;

  @Override
  protected SourceFixture open() {
    table = new TestTable();
    return table;
  }

  @Override
  protected String config() {
    return table.sourceYaml(Map.of());
  }
}
