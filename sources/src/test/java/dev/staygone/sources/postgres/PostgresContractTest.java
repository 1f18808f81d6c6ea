package dev.staygone.sources.postgres;

import dev.staygone.fixtures.stores.TestTable;
import dev.staygone.testkit.SourceContract;
import dev.staygone.testkit.SourceFixture;

class PostgresContractTest extends SourceContract {
  @Override
  protected SourceFixture open() {
    return new TestTable();
  }
}
