package dev.staygone.review;

import dev.staygone.deletion.tables.Halt;
import dev.staygone.deletion.tables.Halts;
import dev.staygone.gate.LifecycleState;
import dev.staygone.gate.Reason;
import dev.staygone.gate.Witness;
import dev.staygone.ledger.EncodedContent;
import dev.staygone.ledger.History;
import dev.staygone.ledger.Holds;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A review item with its evidence.
 *
 * @param keyAsShown a key that decides the item only if it has not changed since this was read
 * @param ifApproved exactly what approval does
 * @param guarded whether a guard holds the row. The other side is then the table's, not the
 *     ledger's
 */
public record ReviewDetail(
    ReviewItem item,
    String keyAsShown,
    String ifApproved,
    String ifDismissed,
    @Nullable HaltEvidence halt,
    @Nullable Side incoming,
    @Nullable Side ledger,
    boolean guarded) {
  private static final int SHOWN = 50;

  /** A halt's figures, and its first candidates with what a probe said of each. */
  public record HaltEvidence(
      String cause,
      String reading,
      long candidates,
      long cap,
      long live,
      Halt.Sample probed,
      boolean waivesCanaries,
      List<Candidate> sample,
      HaltGroups groups) {}

  /** A record that might be gone. */
  public record Candidate(String id, Halt.@Nullable Probed probed) {}

  /**
   * One side of a hold: the incoming change, or the ledger's record. The state of a held deletion
   * is "deleted".
   */
  public record Side(
      LifecycleState state,
      @Nullable Long generation,
      @Nullable String writer,
      @Nullable Witness witness,
      @Nullable ContentView picture) {}

  public static ReviewDetail of(RegisteredSource source, ReviewItem item) {
    Optional<Holds.Hold> guarded = source.ledger().read(tx -> HoldDecisions.guardedHold(item, tx));
    if (guarded.isPresent()) {
      return GuardedHolds.detail(source, item, guarded.get())
          .orElseThrow(ReviewDetail::justDecided);
    }
    return source
        .ledger()
        .read(
            tx ->
                switch (item.kind()) {
                  case HALT ->
                      Halts.in(tx)
                          .find(item.key().number())
                          .map(halt -> ofHalt(item, halt, tx))
                          .orElseThrow(ReviewDetail::justDecided);
                  case HOLD ->
                      tx.holds()
                          .find(item.key().number())
                          .map(hold -> ofHold(source, item, hold, tx))
                          .orElseThrow(ReviewDetail::justDecided);
                  case PAUSE ->
                      plain(
                          item,
                          "The source is resumed, and its counts are reset.",
                          "A pause cannot be dismissed.");
                  case UNKNOWN ->
                      plain(
                          item,
                          "The record is deleted, as by an operator.",
                          "The question is dropped, until a listing or a change raises it again.");
                  case DEAD_LETTER ->
                      plain(
                          item,
                          "The record is processed again now.",
                          "It is not tried again until the record changes.");
                });
  }

  private static Problem justDecided() {
    return Problem.notFound(
        "That item has just been decided.", "See what waits now: staygone review list");
  }

  private static ReviewDetail plain(ReviewItem item, String ifApproved, String ifDismissed) {
    return new ReviewDetail(
        item, item.key().toString(), ifApproved, ifDismissed, null, null, null, false);
  }

  private static ReviewDetail ofHalt(ReviewItem item, Halt halt, ReadTransaction tx) {
    Halt.Findings findings = halt.findings();
    List<Candidate> sample =
        Halts.in(tx).candidates(halt, Hash.ZERO, SHOWN).stream()
            .map(one -> new Candidate(one.request().id(), one.probed()))
            .toList();
    return new ReviewDetail(
        item,
        item.key().toString(),
        findings.ifApproved(),
        "Nothing is deleted, and the window's clock keeps running.",
        new HaltEvidence(
            findings.cause(),
            findings.evidence(),
            findings.candidates(),
            findings.cap(),
            findings.live(),
            findings.sample(),
            findings.waivesCanaries(),
            sample,
            HaltGroups.of(halt, tx)),
        null,
        null,
        false);
  }

  private static ReviewDetail ofHold(
      RegisteredSource source, ReviewItem item, Holds.Hold hold, ReadTransaction tx) {
    EncodedContent content = hold.deletion() ? null : tx.holds().contentOf(hold);
    Side incoming =
        new Side(
            content == null ? LifecycleState.DELETED : LifecycleState.LIVE,
            hold.generation(),
            hold.actor(),
            null,
            content == null || hold.reason() == Reason.ERASED_SUBJECT
                ? null
                : ContentView.of(content.decode(), content.readers()));
    Side ledger =
        tx.records()
            .find(hold.key())
            .map(
                record ->
                    new Side(
                        record.state(),
                        record.generation(),
                        lastWriter(record, tx),
                        record.witness(),
                        record.revision() == 0
                            ? null
                            : ContentView.of(tx.contents().of(record), record.readers())))
            .orElse(null);
    return new ReviewDetail(
        item,
        PinnedReviewKey.now(item, source.ledger(), tx).toString(),
        source instanceof RegisteredSource.Pulled
            ? "The source is asked again, and what it has now becomes live."
            : hold.reason() == Reason.ERASED_SUBJECT
                ? "This record may name the erased subject from now on. Its writer must send it again."
                : "The change is judged again, and carried out unless the gate now rejects it.",
        "The change is dropped, and the same one is not held again.",
        null,
        incoming,
        ledger,
        false);
  }

  private static @Nullable String lastWriter(LedgerRecord record, ReadTransaction tx) {
    return tx.history().latest(record, SHOWN).stream()
        .filter(event -> event.kind() != History.Kind.HELD)
        .reduce((earlier, later) -> later)
        .map(History.Event::actor)
        .orElse(null);
  }
}
