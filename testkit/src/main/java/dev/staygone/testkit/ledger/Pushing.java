package dev.staygone.testkit.ledger;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.Holds;
import dev.staygone.ledger.OperatorGate;
import dev.staygone.ledger.Outcome;
import dev.staygone.ledger.Policy;
import dev.staygone.ledger.Push;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.mirror.Mirror;
import dev.staygone.mirror.Window;
import dev.staygone.push.Batch;
import dev.staygone.push.BatchReport;
import dev.staygone.push.Batches;
import dev.staygone.push.Judged;
import dev.staygone.spi.Names;
import dev.staygone.spi.Picture;
import dev.staygone.spi.Readers;
import dev.staygone.sync.Counts;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends batches to a new pushed source, which trusts the writer "admin" and not "job". */
final class Pushing {
  final SourceLedger source;
  final View view;
  private final Rig rig;

  Pushing(Rig rig, Policy policy) {
    this.rig = rig;
    this.source = rig.newSource(false, policy);
    this.view = new View(rig, source);
  }

  Push.Write write(String id, @Nullable Integer generation) {
    return write(id, generation, id + " " + generation);
  }

  Push.Write write(String id, @Nullable Integer generation, String text) {
    return new Push.Write(
        id, widen(generation), source.seal(Picture.ofText(text), Readers.EVERYONE), false, null);
  }

  Push.Write recreate(String id, int generation) {
    return new Push.Write(id, (long) generation, write(id, generation).picture(), true, null);
  }

  Push.Write child(String id, int generation, String parent, @Nullable Integer read) {
    return new Push.Write(
        id,
        (long) generation,
        write(id, generation).picture(),
        false,
        new Push.Parent(parent, widen(read)));
  }

  Push.Delete delete(String id, @Nullable Integer generation) {
    return new Push.Delete(id, widen(generation));
  }

  private static @Nullable Long widen(@Nullable Integer generation) {
    return generation == null ? null : generation.longValue();
  }

  /** Returns what became of a batch of one, such as "applied" or "held conflict". */
  String send(String writer, Push push) {
    BatchReport report = batch(writer, List.of(push));
    Counts counts = report.counts();
    return report
        .records()
        .findFirst()
        .map(one -> Names.of(one.outcome()) + " " + Names.of(requireNonNull(one.reason())))
        .orElse(
            "applied".repeat((int) counts.applied())
                + "unchanged".repeat((int) counts.unchanged())
                + "deleted".repeat((int) counts.deleted())
                + "refused".repeat((int) counts.refused()));
  }

  String send(Push push) {
    return send("job", push);
  }

  /** Sends a batch as the trusted writer. */
  BatchReport batch(Push... pushes) {
    return batch("admin", List.of(pushes));
  }

  BatchReport batch(String writer, List<? extends Push> pushes) {
    var mirror = new Mirror.Pushed(source, Window.of(Duration.ofDays(1)), Set.of("admin"));
    try (Batch batch = new Batch(source, rig.workspace)) {
      pushes.forEach(batch::add);
      try (Judged judged = Batches.judge(mirror, writer, batch, rig.workspace)) {
        BatchReport report = judged.report(source.name(), List.of());
        return new BatchReport(
            report.status(),
            report.total(),
            report.counts(),
            report.orphaned(),
            report.cascaded(),
            report.pause(),
            report.problems(),
            report.records().toList().stream());
      }
    }
  }

  <T> T operate(Function<OperatorGate, T> work) {
    return source.write(tx -> work.apply(tx.operatorGate(Rig.ON_CALL)));
  }

  Outcome approve(Holds.Hold hold) {
    return operate(gate -> gate.approve(hold, "hold")).outcome();
  }

  void dismiss(Holds.Hold hold) {
    source.update(tx -> tx.operatorGate(Rig.ON_CALL).dismiss(hold, "hold"));
  }

  Outcome restore(String id) {
    return operate(gate -> gate.restoreKept(source.keyOf(id)));
  }

  void resume() {
    source.update(tx -> tx.stopConditions().resume(Rig.ON_CALL));
  }

  /** Lets time pass as under a service, which purges as it goes. Returns how many it purged. */
  int purgeThrough(Duration time) {
    int purged = purge();
    for (Duration left = time; !left.isZero(); ) {
      Duration step = Collections.min(List.of(left, Duration.ofDays(1)));
      rig.pass(step);
      purged += purge();
      left = left.minus(step);
    }
    return purged;
  }

  int purge() {
    return source.write(tx -> tx.purge(100));
  }
}
