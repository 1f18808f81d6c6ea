package dev.staygone.testkit.ledger;

import java.nio.file.Path;

class SqliteLedgerTest extends LedgerContract {
  @Override
  protected TestLedger create(Path folder) {
    return TestLedger.sqlite(folder);
  }
}
