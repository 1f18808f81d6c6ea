package dev.staygone.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.fixtures.TestLedger;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteLedgerTest extends LedgerContract {
  @Override
  protected TestLedger create(Path folder) {
    return TestLedger.sqlite(folder);
  }

  @Test
  void aFileInAnotherEncodingIsRefusedUnchanged(@TempDir Path folder) throws SQLException {
    try (TestLedger place = create(folder)) {
      try (Connection connection = place.connect();
          Statement statement = connection.createStatement()) {
        statement.executeUpdate("pragma encoding = 'UTF-16le'; create table shop (id text)");
      }
      assertThatThrownBy(() -> SharedLedger.open(place, Clock.systemUTC()))
          .hasMessageContainingAll("UTF-16le", "needs UTF-8");
      assertThat(place.number("select count(*) from sqlite_schema")).isOne();
    }
  }
}
