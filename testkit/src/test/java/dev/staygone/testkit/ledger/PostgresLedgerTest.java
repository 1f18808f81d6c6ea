package dev.staygone.testkit.ledger;

import java.nio.file.Path;

class PostgresLedgerTest extends LedgerContract {
  @Override
  protected TestLedger create(Path folder) {
    return TestLedger.postgres(folder);
  }
}
