package dev.staygone.sources.postgres;

import dev.staygone.testkit.SourceContract;
import dev.staygone.testkit.SourceFixture;
import dev.staygone.testkit.stores.TestTable;

class PostgresContractTest extends SourceContract {
  @Override
  protected SourceFixture open() {
    return new TestTable();
  }
}
