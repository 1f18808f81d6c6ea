package dev.staygone.ledger;

import dev.staygone.fixtures.TestLedger;
import java.nio.file.Path;

class PostgresLedgerTest extends LedgerContract {
  @Override
  protected TestLedger create(Path folder) {
    return TestLedger.postgres(folder);
  }
}
