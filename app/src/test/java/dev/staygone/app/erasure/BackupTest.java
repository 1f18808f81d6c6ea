package dev.staygone.app.erasure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.staygone.app.Home;
import dev.staygone.app.QuietLog;
import dev.staygone.app.operations.Installation;
import dev.staygone.app.operations.LocalService;
import dev.staygone.backup.Backups;
import dev.staygone.fixtures.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Backups are copies. Each verdict is held against the files' bytes. */
class BackupTest {
  private static final String ID = "patient-58213";
  private static final String WORD = "zq7xkw93vjplm2hd";
  private static final String CATALOG = "sources: {catalog: {type: push}}";

  @RegisterExtension final Home home = new Home();

  private void fill(String... config) {
    home.configure(CATALOG, String.join("\n", config));
    home.push(
        0,
        "job",
        "{'id':'kept','generation':1,'text':'ordinary'}",
        "{'id':'other','generation':1,'text':'otherword'}",
        "{'id':'%s','generation':1,'text':'diagnosis %s'}".formatted(ID, WORD));
  }

  private Path file(String name) {
    return home.folder.resolve(name);
  }

  private String backUp(String name) {
    return home.json(0, "backup", name).get("id").asText();
  }

  private JsonNode erase(int exit) {
    return home.json(exit, "erase", "catalog", ID);
  }

  private void restore(String name) throws IOException {
    Files.copy(file(name), file(".staygone/ledger.db"), StandardCopyOption.REPLACE_EXISTING);
  }

  private Set<String> holders() throws IOException {
    Set<String> found = new TreeSet<>(Traces.inFiles(home.folder, WORD));
    found.addAll(Traces.inFiles(home.folder, ID));
    found.remove("batch.jsonl");
    return found;
  }

  private List<String> statuses() {
    return home.json(0, "backups", "list").findValuesAsText("status");
  }

  private static JsonNode reading(JsonNode report, String copy) {
    return report.findParents("copy").stream()
        .filter(one -> one.get("copy").asText().equals(copy))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  private static String state(JsonNode report, String copy) {
    return reading(report, copy).path("state").asText("unlisted");
  }

  private Backups backupsOf(Installation installation) {
    return installation.inlineOperations().erasureRequests().backups();
  }

  @Test
  void everyBackupIsCleanedAndKeepsItsAccessAndItsAge() throws IOException {
    fill();
    home.json(0, "delete", "catalog", ID, "--why", "about " + WORD);
    String first = backUp("nightly/one.db");
    home.push(0, "job", "{'id':'%s','generation':7,'text':'held %s'}".formatted(ID, WORD));
    backUp("two ?#%.db");
    Instant old = Instant.parse("2020-01-01T00:00:00Z");
    Files.setLastModifiedTime(file("nightly/one.db"), FileTime.from(old));
    Files.setPosixFilePermissions(
        file("nightly/one.db"), PosixFilePermissions.fromString("r--r-----"));
    assertThat(holders()).contains("nightly/one.db", "two ?#%.db");

    JsonNode report = erase(0);

    assertThat(holders()).isEmpty();
    assertThat(reading(report, "backup " + first).get("checked").asText()).isEqualTo("bytes");
    assertThat(state(report, "backups by other tools")).isEqualTo("not_covered");
    assertThat(reading(report, "backups by other tools").hasNonNull("expires")).isFalse();
    assertThat(file("nightly").toFile().list()).containsExactly("one.db");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file("nightly/one.db"))))
        .isEqualTo("r--r-----");
    assertThat(Files.getLastModifiedTime(file("nightly/one.db")).toInstant())
        .isStrictlyBetween(old, old.plusSeconds(60));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCleanedBackupRestoresWhole(boolean withJournal) throws IOException {
    fill();
    home.json(0, "delete", "catalog", ID, "--why", "a ticket");
    backUp("old.db");
    erase(0);
    home.json(0, "erase", "catalog", "never-seen");
    restore("old.db");
    if (!withJournal) {
      PathUtils.deleteDirectory(file(".staygone/journal"));
      PathUtils.deleteDirectory(file(".staygone/sinks"));
    }

    home.json(0, "sync");

    assertThat(home.live("catalog")).containsExactlyInAnyOrder("kept", "other");
    assertThat(home.text(0, "audit", "catalog"))
        .contains("0 ghosts among 2", "0 missing, 0 outdated");
    home.json(0, "decisions", "catalog", "--verify");
    assertThat(home.json(0, "receipt", "find", "catalog", ID).get("status").asText())
        .isEqualTo("complete");
    assertThat(
            home.push(
                    0,
                    "job",
                    "{'id':'%s','generation':9}".formatted(ID),
                    "{'id':'never-seen','generation':1}",
                    "{'id':'kept','generation':2,'text':'newer'}")
                .findValuesAsText("reason"))
        .containsExactly("erased", "erased");
    assertThat(home.indexed("newer")).hasSize(1);
    home.json(0, "status");
    assertThat(holders()).isEmpty();
  }

  @Test
  void aMovedBackupKeepsTheRequestPendingUntilItIsRegistered() throws IOException {
    fill();
    String id = backUp("old.db");
    Files.move(file("old.db"), file("tape.db"));

    assertThat(state(erase(1), "backup " + id)).isEqualTo("pending");
    assertThat(holders()).containsExactly("tape.db");
    assertThat(statuses()).containsExactly("missing");

    JsonNode registered = home.json(0, "backups", "register", "tape.db");
    assertThat(registered.get("still_pending").asInt()).isZero();
    assertThat(registered.findValuesAsText("id")).containsExactly(id);
    assertThat(holders()).isEmpty();
    assertThat(statuses()).containsExactly("present");
  }

  @Test
  void aRetirementIsAPersonsWordAndOneThatComesBackIsCleanedAllTheSame() throws IOException {
    fill();
    String id = backUp("old.db");
    assertThat(home.text(2, "backups", "retire", id)).contains("still there");
    assertThat(home.text(2, "backups", "retire", "nothing")).contains("no backup");
    assertThat(home.text(2, "backups", "retire")).contains("--missing");
    Files.move(file("old.db"), file("tape.db"));
    String request = erase(1).get("request").asText();

    home.json(0, "backups", "retire", "--missing", "--by", "dana", "--why", "shredded");

    JsonNode report = home.json(0, "erasures", "show", request);
    assertThat(report.get("status").asText()).isEqualTo("complete");
    assertThat(reading(report, "backups retired").get("checked").asText()).isEqualTo("word");
    assertThat(home.text(0, "decisions", "catalog")).contains("dana", "backup " + id, "shredded");

    Files.move(file("tape.db"), file("old.db"));
    home.json(0, "erase", "catalog", "other");
    assertThat(holders()).isEmpty();
  }

  @Test
  void aDeclaredLifetimeGivesDatesInPlaceOfWaiting() throws IOException {
    fill("backup_lifetime: 30d");
    backUp("first.db");
    home.clock.advance(Duration.ofDays(1));
    Instant last = home.clock.instant();
    backUp("second.db");
    backUp("stays.db");
    Files.delete(file("first.db"));
    Files.move(file("second.db"), file("tape.db"));
    home.clock.advance(Duration.ofDays(2));

    JsonNode report = erase(0);

    assertThat(Instant.parse(reading(report, "backups moved away").get("expires").asText()))
        .isCloseTo(last.plus(Duration.ofDays(30)), within(1, ChronoUnit.MINUTES));
    assertThat(Instant.parse(reading(report, "backups by other tools").get("expires").asText()))
        .isCloseTo(last.plus(Duration.ofDays(32)), within(1, ChronoUnit.MINUTES));
    assertThat(holders()).containsExactly("tape.db");

    home.clock.advance(Duration.ofDays(30));
    assertThat(state(home.json(0, "erase", "catalog", "other"), "backups moved away"))
        .isEqualTo("unlisted");
    assertThat(Traces.inFiles(home.folder, "otherword")).doesNotContain("stays.db");
    assertThat(statuses()).containsExactlyInAnyOrder("expired", "expired", "present");
  }

  @Test
  void anotherFileUnderItsNameIsNeverTouched() throws Exception {
    fill();
    String id = backUp("old.db");
    Files.move(file("old.db"), file("tape.db"));
    home.write("old.db", "someone's notes");
    assertThat(state(erase(1), "backup " + id)).isEqualTo("pending");
    assertThat(file("old.db")).hasContent("someone's notes");
    assertThat(home.text(2, "backups", "register", "old.db")).contains("no SQLite copy");

    home.write("theirs/staygone.yaml", CATALOG);
    home.json(0, "backup", "theirs.db", "--config", "theirs/staygone.yaml");
    Files.copy(file("theirs.db"), file("old.db"), StandardCopyOption.REPLACE_EXISTING);
    home.json(1, "erasures", "resume");
    assertThat(file("old.db")).hasSameBinaryContentAs(file("theirs.db"));
    assertThat(file("old.db-wal")).doesNotExist();
    assertThat(home.text(2, "backups", "register", "old.db")).contains("no SQLite copy");
    assertThat(home.text(2, "backups", "register", ".staygone/ledger.db"))
        .contains("the ledger itself");

    // As a rotation does: a later backup takes the name.
    Files.delete(file("old.db"));
    backUp("old.db");
    assertThat(state(home.json(1, "erasures", "resume"), "backup " + id)).isEqualTo("pending");
    assertThat(holders()).containsExactly("tape.db");
  }

  @Test
  void aBackupAfterTheCommitIsNoCopyWhateverTheClockSays() throws IOException {
    fill();
    home.run("erase", "catalog", ID, "--no-wait");
    home.clock.advance(Duration.ofHours(-1));
    String id = backUp("later.db");
    Files.move(file("later.db"), file("tape.db"));

    JsonNode resumed = home.json(0, "erasures", "resume");

    assertThat(state(resumed, "ledger")).isEqualTo("clean");
    assertThat(state(resumed, "backup " + id)).isEqualTo("unlisted");
    assertThat(holders()).isEmpty();
    home.clock.advance(Duration.ofHours(-1));
    assertThat(state(home.json(1, "erase", "catalog", "other"), "backup " + id))
        .isEqualTo("pending");
  }

  @Test
  void theRegistryOutlivesARestoreAndThenALostJournal() throws IOException {
    fill();
    backUp("first.db");
    backUp("a/very/long/" + "path/".repeat(40) + "second.db");
    restore("first.db");
    home.json(0, "sync");
    PathUtils.deleteDirectory(file(".staygone/journal"));

    erase(0);

    assertThat(statuses()).containsExactly("present", "present");
    assertThat(holders()).isEmpty();
  }

  @Test
  void aTornRegistryIsCompletedAndADamagedOneIsNotPassedOver() throws IOException {
    fill();
    backUp("first.db");
    backUp("second.db");
    Path registry;
    try (Stream<Path> files = Files.list(file(".staygone/journal"))) {
      registry = files.filter(one -> one.toString().endsWith(".backups")).findFirst().orElseThrow();
    }
    String whole = Files.readString(registry);
    Files.writeString(registry, whole.substring(0, whole.length() - 70));
    assertThat(statuses()).hasSize(2);
    assertThat(Files.readString(registry)).isEqualTo(whole);

    Files.writeString(registry, whole.replaceFirst("kept", "kepx"));
    assertThat(reading(erase(1), "backups").get("verified").asText()).contains("is damaged");
    Files.delete(registry);
    home.json(0, "erasures", "resume");
    assertThat(holders()).isEmpty();
  }

  @Test
  void whatACrashLeftOfABackupIsRemoved() throws IOException {
    fill();
    String unfinished = backUp("cut.db");
    String cleaning = backUp("whole.db");
    Files.move(
        file("cut.db"),
        Files.createDirectory(file(".staygone-" + unfinished + ".partial")).resolve("new.db"));
    Files.copy(
        file("whole.db"),
        Files.createDirectory(file(".staygone-" + cleaning + ".partial")).resolve("work.db"));
    assertThat(statuses()).containsExactlyInAnyOrder("unfinished", "present");

    erase(0);

    assertThat(holders()).isEmpty();
    assertThat(statuses()).containsExactly("present");
  }

  @Test
  void aBackupThatCannotBeRegisteredWritesNothing() throws Exception {
    fill();
    try (Connection ledger =
            DriverManager.getConnection("jdbc:sqlite:" + file(".staygone/ledger.db"));
        Statement statement = ledger.createStatement()) {
      statement.execute(
          "create trigger full before insert on staygone_backup begin select raise(fail, 'disk full'); end");
    }

    assertThat(home.text(1, "backup", "nightly/old.db")).contains("disk full");

    assertThat(file("nightly")).isEmptyDirectory();
  }

  @Test
  void backupsBesideAnErasureKeepNothing() throws Exception {
    fill();
    Backups backups = backupsOf(home.open());
    AtomicBoolean erased = new AtomicBoolean();
    backups.write(file("first.db"));
    CompletableFuture<?> writing =
        CompletableFuture.runAsync(
            () -> {
              for (int n = 0; n < 25 && !erased.get(); n++) {
                backups.write(file(n + ".db"));
              }
            });

    home.run("erase", "catalog", ID);
    erased.set(true);
    writing.get();

    home.json(0, "erasures", "resume");
    assertThat(holders()).isEmpty();
  }

  @Test
  void aFileThatWouldKeepItsBytesKeepsTheRequestPending() throws Exception {
    fill("backup_lifetime: 30d");
    String copy = "backup " + backUp("old.db");
    Files.createLink(file("link.db"), file("old.db"));
    assertThat(reading(erase(1), copy).get("verified").asText()).contains("hard link");
    Files.delete(file("link.db"));

    try (Connection reader = DriverManager.getConnection("jdbc:sqlite:" + file("old.db"))) {
      assertThat(Traces.inTables(reader, WORD)).isNotEmpty();
      assertThat(reading(home.json(1, "erasures", "resume"), copy).get("verified").asText())
          .contains("has the file open");
    }

    byte[] whole = Files.readAllBytes(file("old.db"));
    Files.write(file("old.db"), Arrays.copyOf(whole, whole.length - 20_000));
    assertThat(state(home.json(1, "erasures", "resume"), copy)).isEqualTo("pending");

    Files.write(file("target.db"), whole);
    Files.delete(file("old.db"));
    Files.createSymbolicLink(file("old.db"), file("target.db"));
    home.json(0, "erasures", "resume");
    assertThat(holders()).isEmpty();
  }

  @Test
  void aBackupThatIsPutBackUncleanedIsCleanedAgain() throws IOException {
    fill();
    backUp("old.db");
    backUp("gone.db");
    byte[] uncleaned = Files.readAllBytes(file("old.db"));
    Files.delete(file("gone.db"));
    erase(1);
    Files.write(file("old.db"), uncleaned);

    assertThat(home.json(0, "backups", "retire", "--missing").get("still_pending").asInt())
        .isZero();

    assertThat(holders()).isEmpty();
  }

  @Test
  void aCopyThatIsRegisteredLateLosesWhatWasErasedBefore() throws IOException {
    fill();
    backUp("old.db");
    Files.copy(file("old.db"), file("second.db"));
    Files.copy(file(".staygone/ledger.db"), file("plain.db"));
    erase(0);
    assertThat(holders()).containsExactly("plain.db", "second.db");

    home.json(0, "backups", "register", "second.db");
    home.json(0, "backups", "register", "plain.db");
    home.json(0, "backups", "register", "plain.db");

    assertThat(holders()).isEmpty();
    assertThat(statuses()).containsExactly("present", "present", "present");
  }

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

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aReceiptThatCouldNotBeWrittenIsWrittenByTheNextRun(boolean service) throws IOException {
    fill();
    LocalService running = home.open().service(new QuietLog());
    String request =
        Home.parse(home.run("erase", "catalog", ID, "--no-wait", "--json").out())
            .get("request")
            .asText();
    Path receipt = file(".staygone/receipts/" + request + ".json");
    Path obstacle = home.write(".staygone/receipts/" + request + ".json.new/obstacle", "");
    home.text(1, "erasures", "resume");
    assertThat(home.json(0, "erasures", "list").findValue("completed_at").isTextual()).isTrue();
    assertThat(Home.parse(Files.readString(receipt)).at("/receipt/status").asText())
        .isEqualTo("pending");
    Files.delete(obstacle);

    if (service) {
      running.step();
    } else {
      home.json(0, "list", "catalog");
    }

    assertThat(Home.parse(Files.readString(receipt)).at("/receipt/status").asText())
        .isEqualTo("complete");
  }
}
