package dev.staygone.testkit.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.ledger.Holds;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.LedgerCopy;
import dev.staygone.ledger.Outcome;
import dev.staygone.ledger.Policy;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Transaction;
import dev.staygone.spi.Progress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LedgerCopyTest {
  @TempDir Path folder;
  private TestLedger target;
  private Rig old;
  private Pushing shop;

  @BeforeEach
  void fillTheOldLedger() {
    target = TestLedger.postgres(folder);
    old = new Rig(TestLedger.sqlite(folder), folder);
    shop = new Pushing(old, Policy.DEFAULT);
    shop.batch("job", IntStream.range(0, 2100).mapToObj(i -> shop.write("é" + i, i)).toList());
    shop.batch(
        shop.delete("gone", 9),
        shop.write("gone", 7),
        shop.write("empty", null, ""),
        shop.delete("é1", null));
    new Pulling(old, Policy.DEFAULT, true).present("page", 3);
  }

  @AfterEach
  void close() {
    if (old != null) {
      old.close();
      target.close();
    }
  }

  private LedgerCopy.Report copyTo(TestLedger place) {
    return LedgerCopy.run(
        folder.resolve("ledger.db"), place.url(), Progress.NONE, Clock.systemUTC());
  }

  private void failTheHandOver() {
    old.place.execute(
        "create trigger crash before update of moved_to on staygone_ledger begin select raise(abort, 'crash'); end");
  }

  @Test
  void theNewLedgerGoesOnWhereTheOldOneStopped() {
    List<Holds.Hold> holds = shop.view.holds();
    long drawn = shop.source.write(Transaction::draw);

    LedgerCopy.Report report = copyTo(target);

    assertThat(report.to()).doesNotContain("@");
    assertThat(report.tables())
        .contains(
            new LedgerCopy.Table("staygone_record", 2102),
            new LedgerCopy.Table("staygone_rejection", 1))
        .hasSize(
            (int) target.number("select count(*) - 1 from pg_tables where schemaname = 'public'"));
    try (Ledger moved = target.open(Clock.fixed(old.ledger.now(), ZoneOffset.UTC))) {
      SourceLedger source = moved.source(shop.source.name(), false, Policy.DEFAULT);
      assertThat(moved.id()).isEqualTo(old.ledger.id());
      assertThat(new View(old, source).holds()).isEqualTo(holds);
      assertThat(new View(old, source).text("é2099")).isEqualTo("é2099 2099");
      assertThat(source.write(Transaction::draw)).isEqualTo(drawn + 1);
      assertThat(source.<Outcome>write(tx -> RaceCases.admit(tx, shop.write("gone", 9))))
          .isEqualTo(Outcome.REJECTED);
    }
  }

  @Test
  void theOldLedgerThenRefusesEvenWhereItWasAlreadyOpen() {
    String to = copyTo(target).to();

    assertThatThrownBy(() -> old.place.open(Clock.systemUTC()))
        .hasMessageContaining("moved to " + to);
    assertThatThrownBy(() -> shop.send(shop.write("late", 1))).hasMessageContaining("moved to");
    assertThatThrownBy(shop.view::live).hasMessageContaining("moved to");
    assertThatThrownBy(() -> copyTo(target)).hasMessageContaining("moved to");
  }

  @Test
  void aDatabaseThatHoldsALedgerIsLeftAlone() {
    target.open(Clock.systemUTC()).close();

    assertThatThrownBy(() -> copyTo(target)).hasMessageContaining("already holds a ledger");

    assertThat(target.number("select count(*) from staygone_record")).isZero();
    assertThat(shop.send(shop.write("next", 1))).isEqualTo("applied");
  }

  @Test
  void aCopyThatDiffersInOneValueIsUndone() {
    target.open(Clock.systemUTC()).close();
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
    assertThatThrownBy(() -> target.open(Clock.systemUTC()))
        .hasMessageContaining("unfinished copy");
    shop.send(shop.delete("é5", 9));

    copyTo(target);

    try (Ledger moved = target.open(Clock.systemUTC())) {
      assertThat(new View(old, moved.sources().get(0)).standing("é5")).isEqualTo("deleted at 9");
    }
  }

  @Test
  void aCopyCutShortAfterTheHandOverIsFinishedAndAnAbandonedOneIsNot() {
    try (TestLedger abandoned = TestLedger.postgres(folder)) {
      failTheHandOver();
      assertThatThrownBy(() -> copyTo(abandoned)).hasMessageContaining("crash");
      old.place.execute("drop trigger crash");
      target.open(Clock.systemUTC()).close();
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
      target.open(Clock.systemUTC()).close();
    }
  }
}
