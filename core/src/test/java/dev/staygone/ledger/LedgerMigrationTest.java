package dev.staygone.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.backup.LedgerMigration;
import dev.staygone.features.Ledgers;
import dev.staygone.fixtures.TestLedger;
import dev.staygone.work.Progress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LedgerMigrationTest {
  @TempDir Path folder;
  private TestLedger target;
  private SharedLedger old;
  private PushedSourceDriver shop;

  @BeforeEach
  void fillTheOldLedger() {
    target = TestLedger.postgres(folder);
    old = new SharedLedger(TestLedger.sqlite(folder), folder);
    shop = new PushedSourceDriver(old, SourcePolicy.DEFAULT);
    shop.batch("job", IntStream.range(0, 2100).mapToObj(i -> shop.write("é" + i, i)).toList());
    shop.batch(
        shop.delete("gone", 9),
        shop.write("gone", 7),
        shop.write("empty", null, ""),
        shop.delete("é1", null));
    new PulledSourceDriver(old, SourcePolicy.DEFAULT, true).present("page", 3);
  }

  @AfterEach
  void close() {
    if (old != null) {
      old.close();
      target.close();
    }
  }

  private LedgerMigration.Report copyTo(TestLedger place) {
    return LedgerMigration.run(
        folder.resolve("ledger.db"),
        place.url(),
        Ledgers.FEATURES,
        Progress.NONE,
        Clock.systemUTC());
  }

  private void failTheHandOver() {
    old.place.execute(
        "create trigger crash before update of moved_to on staygone_ledger begin select raise(abort, 'crash'); end");
  }

  @Test
  void theNewLedgerGoesOnWhereTheOldOneStopped() {
    List<Holds.Hold> holds = shop.view.holds();
    long drawn = shop.source.write(WriteTransaction::nextSequence);

    LedgerMigration.Report report = copyTo(target);

    assertThat(report.to()).doesNotContain("@");
    assertThat(report.tables())
        .contains(
            new LedgerMigration.Table("staygone_record", 2102),
            new LedgerMigration.Table("staygone_rejection", 1))
        .hasSize(
            (int) target.number("select count(*) - 1 from pg_tables where schemaname = 'public'"));
    try (Ledger moved = SharedLedger.open(target, Clock.fixed(old.ledger.now(), ZoneOffset.UTC))) {
      SourceLedger source = moved.source(shop.source.name(), false, SourcePolicy.DEFAULT);
      assertThat(moved.id()).isEqualTo(old.ledger.id());
      assertThat(new LedgerView(old, source).holds()).isEqualTo(holds);
      assertThat(new LedgerView(old, source).text("é2099")).isEqualTo("é2099 2099");
      assertThat(source.write(WriteTransaction::nextSequence)).isEqualTo(drawn + 1);
      assertThat(source.<Outcome>write(tx -> RaceCases.admit(tx, shop.write("gone", 9))))
          .isEqualTo(Outcome.REJECTED);
    }
  }

  @Test
  void theOldLedgerThenRefusesEvenWhereItWasAlreadyOpen() {
    String to = copyTo(target).to();

    assertThatThrownBy(() -> SharedLedger.open(old.place, Clock.systemUTC()))
        .hasMessageContaining("moved to " + to);
    assertThatThrownBy(() -> shop.send(shop.write("late", 1))).hasMessageContaining("moved to");
    assertThatThrownBy(shop.view::live).hasMessageContaining("moved to");
    assertThatThrownBy(() -> copyTo(target)).hasMessageContaining("moved to");
  }

  @Test
  void aDatabaseThatHoldsALedgerIsLeftAlone() {
    SharedLedger.open(target, Clock.systemUTC()).close();

    assertThatThrownBy(() -> copyTo(target)).hasMessageContaining("already holds a ledger");

    assertThat(target.number("select count(*) from staygone_record")).isZero();
    assertThat(shop.send(shop.write("next", 1))).isEqualTo("applied");
  }

  @Test
  void aCopyThatDiffersInOneValueIsUndone() {
    SharedLedger.open(target, Clock.systemUTC()).close();
    target.execute(
        """
        delete from staygone_ledger;
        create function spoil() returns trigger language plpgsql as
          'begin new.witness_generation := new.witness_generation - 1; return new; end';
        create trigger spoil before insert on staygone_record for each row execute function spoil()""");

    assertThatThrownBy(() -> copyTo(target)).hasMessageContaining("staygone_record differs");

    assertThat(target.number("select count(*) from staygone_event")).isZero();
    assertThat(shop.send(shop.write("next", 1))).isEqualTo("applied");
  }

  @Test
  void aCopyCutShortBeforeTheHandOverIsMadeAgainWithLaterChanges() {
    failTheHandOver();
    assertThatThrownBy(() -> copyTo(target)).hasMessageContaining("crash");
    old.place.execute("drop trigger crash");
    assertThatThrownBy(() -> SharedLedger.open(target, Clock.systemUTC()))
        .hasMessageContaining("unfinished copy");
    shop.send(shop.delete("é5", 9));

    copyTo(target);

    try (Ledger moved = SharedLedger.open(target, Clock.systemUTC())) {
      assertThat(new LedgerView(old, moved.sources().get(0)).standing("é5"))
          .isEqualTo("deleted at 9");
    }
  }

  @Test
  void aCopyCutShortAfterTheHandOverIsFinishedAndAnAbandonedOneIsNot() {
    try (TestLedger abandoned = TestLedger.postgres(folder)) {
      failTheHandOver();
      assertThatThrownBy(() -> copyTo(abandoned)).hasMessageContaining("crash");
      old.place.execute("drop trigger crash");
      SharedLedger.open(target, Clock.systemUTC()).close();
      target.execute(
          """
          delete from staygone_ledger;
          create function crash() returns trigger language plpgsql as 'begin raise ''crash''; end';
          create trigger crash before update on staygone_ledger for each row
            when (new.copy is null) execute function crash()""");
      assertThatThrownBy(() -> copyTo(target)).hasMessageContaining("crash");
      target.execute("drop function crash cascade");

      assertThatThrownBy(() -> copyTo(abandoned)).hasMessageContaining("moved to");
      assertThat(copyTo(target).tables()).isEmpty();
      SharedLedger.open(target, Clock.systemUTC()).close();
    }
  }
}
