package dev.staygone.storage.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.fixtures.TestPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class PoolerCheckTest {
  @Test
  void twoClientsThatShareAServerSessionAreNoticed() throws SQLException {
    try (TestPostgres server = TestPostgres.create();
        Connection one = server.connect();
        Connection other = server.connect()) {
      assertThat(PoolerCheck.keepsLocksApart(one, other)).isTrue();
      assertThat(PoolerCheck.keepsLocksApart(one, one)).isFalse();
    }
  }
}
