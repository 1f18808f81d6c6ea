package dev.staygone.app.erasure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.fixtures.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** A ledger that a move or a restore left behind is cleaned like a backup. */
class OldLedgerTest extends BackupFixture {
  @Test
  void theLedgerThatAMoveLeavesBehindKeepsNothingButItsOwnersTables() throws Exception {
    TestPostgres server = home.own(TestPostgres.create());
    fill("ledger: \"jdbc:sqlite:shop.db\"");
    backUp("old.db");
    try (Connection shop = DriverManager.getConnection("jdbc:sqlite:" + file("shop.db"));
        Statement statement = shop.createStatement()) {
      statement.execute("create table orders as select 'ownword' as item");
      home.push(0, "job", "{'id':'%s','generation':2,'text':'logged %s'}".formatted(ID, WORD));
      home.json(0, "ledger", "copy", server.url());
      home.configure(CATALOG, "ledger: \"" + server.url() + "\"");

      assertThat(erase(0).findValuesAsText("copy"))
          .anyMatch(copy -> copy.startsWith("old ledger "));

      assertThat(file("shop.db-wal")).exists();
      assertThat(holders()).isEmpty();
      assertThat(Traces.inTables(shop, "ownword")).containsExactly("orders");
    }
    Files.move(file("shop.db"), file("attic.db"));
    home.json(1, "erase", "catalog", "other");
    assertThat(home.json(0, "backups", "register", "attic.db").get("still_pending").asInt())
        .isZero();
    assertThat(Traces.inFiles(home.folder, "otherword")).isEmpty();
  }

  @Test
  void aLedgerThatLiesUnusedInTheDataFolderIsFound() throws IOException {
    fill();
    Files.copy(file(".staygone/ledger.db"), file("elsewhere.db"));
    home.configure(CATALOG, "ledger: \"jdbc:sqlite:elsewhere.db\"");

    erase(0);

    assertThat(file(".staygone/ledger.db")).exists();
    assertThat(holders()).isEmpty();
    Files.move(file(".staygone/ledger.db"), file(".staygone/ledger.db-wal"));
    home.json(0, "backups", "retire", "--missing");
    home.json(0, "erase", "catalog", "other");
    assertThat(Traces.inFiles(home.folder, "otherword")).containsExactly("batch.jsonl");
  }

  @Test
  void aLedgerThatWasSetAsideForARestoreIsCleanedOrWaitedFor() throws IOException {
    fill();
    backUp("old.db");
    Files.move(file(".staygone/ledger.db"), file(".staygone/ledger.db.bad"));
    byte[] whole = Files.readAllBytes(file(".staygone/ledger.db.bad"));
    Files.write(file(".staygone/ledger.torn"), Arrays.copyOf(whole, whole.length - 20_000));
    restore("old.db");

    assertThat(reading(erase(1), "old ledger in the data folder").get("verified").asText())
        .contains("ledger.torn");
    assertThat(holders()).contains(".staygone/ledger.torn").doesNotContain("old.db");

    Files.delete(file(".staygone/ledger.torn"));
    home.json(0, "erasures", "resume");
    assertThat(holders()).isEmpty();
  }
}
