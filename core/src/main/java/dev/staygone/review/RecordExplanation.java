package dev.staygone.review;

import static java.util.Objects.requireNonNull;

import dev.staygone.deletion.tables.Halts;
import dev.staygone.deliver.RegisteredSink;
import dev.staygone.gate.LifecycleState;
import dev.staygone.gate.Witness;
import dev.staygone.ledger.Holds;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.TextlessRecords;
import dev.staygone.reconcile.tables.Buckets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a record is gone or still here, and what each copy has of it.
 *
 * @param why sentences, the main one first
 */
public record RecordExplanation(List<String> why, List<Place> copies) {
  /**
   * One copy of the record.
   *
   * @param settled whether the copy has the record's current state
   */
  public record Place(String copy, boolean settled, String detail) {}

  static RecordExplanation of(
      SourceLedger source, ReadTransaction tx, LedgerRecord record, List<RegisteredSink> sinks) {
    List<Place> copies =
        new ArrayList<>(List.of(new Place("ledger", true, inLedger(source, record))));
    sinks.forEach(
        to ->
            copies.add(
                inSink(
                    to,
                    record,
                    tx.outbox().find(to.id(), List.of(record.key())).get(record.key()))));
    return new RecordExplanation(
        record.isLive() ? whyHere(source, tx, record) : whyGone(tx, record), copies);
  }

  private static List<String> whyHere(
      SourceLedger source, ReadTransaction tx, LedgerRecord record) {
    List<String> why = new ArrayList<>();
    Halts.in(tx)
        .holding(record.key())
        .ifPresent(
            halt ->
                why.add(
                    "It may be gone, and is a candidate of a halt. Nothing is deleted until a person decides that."));
    if (tx.holds().of(record.key()).stream().anyMatch(Holds.Hold::deletion)) {
      why.add("A deletion of it is held for review.");
    }
    tx.pendingFetches()
        .find(List.of(record.key()))
        .values()
        .forEach(
            entry ->
                why.add(
                    switch (entry.why()) {
                      case UNKNOWN ->
                          "The source gives no usable answer about it ("
                              + entry.detail()
                              + "), and that never deletes.";
                      case SUSPECT ->
                          "The source said that it is gone, and no canary has backed that up yet.";
                      case POSTPONED ->
                          "The source said that it is gone, and a person dismissed that halt. The next pass asks again.";
                      case PAUSED -> "The source is paused, so a newer version of it waits.";
                    }));
    if (why.isEmpty()) {
      why.add(
          source.isPulled()
              ? "The source has not been seen to delete it."
              : "No writer has deleted it.");
    }
    Buckets.in(tx).all().stream()
        .filter(bucket -> bucket.id() == record.bucket())
        .flatMap(bucket -> Stream.ofNullable(bucket.complete()))
        .findFirst()
        .ifPresent(
            pass ->
                why.add(
                    "The last complete pass over its bucket began at "
                        + time(pass.started())
                        + ". The next would find a later deletion."));
    if (TextlessRecords.contains(tx, record)) {
      why.add(
          "Its document gave no text. If it is a scan, install Tesseract and run: staygone reprocess %s --all"
              .formatted(source.name()));
    }
    if (record.isOrphan()) {
      why.add("Its parent was deleted, and it was kept as an orphan.");
    }
    return why;
  }

  private static List<String> whyGone(ReadTransaction tx, LedgerRecord record) {
    Witness witness = requireNonNull(record.witness());
    Instant at = time(witness.at());
    List<String> why =
        new ArrayList<>(
            List.of(
                switch (witness.cause()) {
                  case NEVER_LIVE ->
                      "It has never been mirrored: the source did not give it when asked at "
                          + at
                          + ". It arrives once the source does.";
                  case ACCESS_LOST ->
                      "Access to it was lost, as found at " + at + ". It returns with its access.";
                  case PARENT -> "Its parent was deleted at " + at + ", and it went too.";
                  case SOURCE -> "The source no longer has it, as a probe found at " + at + ".";
                  case WRITER ->
                      "A writer deleted it at "
                          + at
                          + ", at generation "
                          + witness.generation()
                          + ". No write up to that generation can bring it back.";
                  case OPERATOR -> "An operator deleted it at " + at + ". No sync brings it back.";
                  case ERASURE -> "It was erased at " + at + ", and its ID is barred for good.";
                }));
    if (tx.holds().of(record.key()).stream().anyMatch(hold -> !hold.deletion())) {
      why.add("A write that would bring it back is held for review.");
    }
    return why;
  }

  private static String inLedger(SourceLedger source, LedgerRecord record) {
    if (record.isLive()) {
      return "Has its content.";
    }
    if (record.state() == LifecycleState.DELETED && record.liveSince() != 0) {
      return "Keeps its content for a restore, until "
          + time(requireNonNull(record.witness()).at().plus(source.policy().purgeAfter()))
          + ".";
    }
    return record.state() == LifecycleState.ERASED
        ? "Has only its keyed hash."
        : "Has only its witness.";
  }

  private static Place inSink(
      RegisteredSink to, LedgerRecord record, Outbox.@Nullable Item queued) {
    String copy = "sink " + to.name();
    if (queued == null) {
      return new Place(
          copy,
          true,
          record.isLive()
              ? "Has acknowledged this revision."
              : "Has no removal of it left to make.");
    }
    if (queued.failure() != null) {
      return new Place(
          copy, false, "Has none of it, since it is a dead letter. " + queued.failure());
    }
    return new Place(
        copy,
        false,
        (record.isLive() ? "This revision" : "Its removal")
            + " has waited since "
            + time(queued.queuedAt())
            + ".");
  }

  private static Instant time(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS);
  }
}
