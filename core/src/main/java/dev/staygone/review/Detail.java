package dev.staygone.review;

import dev.staygone.gate.Reason;
import dev.staygone.gate.State;
import dev.staygone.gate.Witness;
import dev.staygone.ledger.Halt;
import dev.staygone.ledger.History;
import dev.staygone.ledger.Holds;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Sealed;
import dev.staygone.ledger.Tables;
import dev.staygone.mirror.Mirror;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An item with its evidence.
 *
 * @param keyAsShown decides the item only while it stands as it does here
 * @param ifApproved exactly what approval does
 */
public record Detail(
    Item item,
    String keyAsShown,
    String ifApproved,
    String ifDismissed,
    @Nullable HaltEvidence halt,
    @Nullable Side incoming,
    @Nullable Side ledger) {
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
   * One side of a hold: what came, or what the ledger has. The state of a held deletion is
   * "deleted".
   */
  public record Side(
      State state,
      @Nullable Long generation,
      @Nullable String writer,
      @Nullable Witness witness,
      @Nullable PictureView picture) {}

  public static Detail of(Mirror mirror, Item item) {
    return mirror
        .ledger()
        .read(
            tables ->
                switch (item.kind()) {
                  case HALT ->
                      tables
                          .halts()
                          .find(item.key().number())
                          .map(halt -> ofHalt(item, halt, tables))
                          .orElseThrow(Detail::justDecided);
                  case HOLD ->
                      tables
                          .holds()
                          .find(item.key().number())
                          .map(hold -> ofHold(mirror, item, hold, tables))
                          .orElseThrow(Detail::justDecided);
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

  private static Detail plain(Item item, String ifApproved, String ifDismissed) {
    return new Detail(item, item.key().toString(), ifApproved, ifDismissed, null, null, null);
  }

  private static Detail ofHalt(Item item, Halt halt, Tables tables) {
    Halt.Findings findings = halt.findings();
    List<Candidate> sample =
        tables.halts().candidates(halt, Hash.ZERO, SHOWN).stream()
            .map(one -> new Candidate(one.question().id(), one.probed()))
            .toList();
    return new Detail(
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
            HaltGroups.of(halt, tables)),
        null,
        null);
  }

  private static Detail ofHold(Mirror mirror, Item item, Holds.Hold hold, Tables tables) {
    Sealed picture = hold.deletion() ? null : tables.holds().pictureOf(hold);
    Side incoming =
        new Side(
            picture == null ? State.DELETED : State.LIVE,
            hold.generation(),
            hold.actor(),
            null,
            picture == null || hold.reason() == Reason.ERASED_SUBJECT
                ? null
                : PictureView.of(picture.picture(), picture.readers()));
    Side ledger =
        tables
            .records()
            .find(hold.key())
            .map(
                record ->
                    new Side(
                        record.state(),
                        record.generation(),
                        lastWriter(record, tables),
                        record.witness(),
                        record.revision() == 0
                            ? null
                            : PictureView.of(tables.pictures().of(record), record.readers())))
            .orElse(null);
    return new Detail(
        item,
        Shown.now(item, mirror.ledger(), tables).toString(),
        mirror instanceof Mirror.Pulled
            ? "The source is asked again, and what it has now becomes live."
            : hold.reason() == Reason.ERASED_SUBJECT
                ? "This record may name the erased subject from now on. Its writer must send it again."
                : "The change is judged again, and carried out unless the gate now rejects it.",
        "The change is dropped, and the same one is not held again.",
        null,
        incoming,
        ledger);
  }

  private static @Nullable String lastWriter(LedgerRecord record, Tables tables) {
    return tables.history().latest(record, SHOWN).stream()
        .filter(event -> event.kind() != History.Kind.HELD)
        .reduce((earlier, later) -> later)
        .map(History.Event::actor)
        .orElse(null);
  }
}
