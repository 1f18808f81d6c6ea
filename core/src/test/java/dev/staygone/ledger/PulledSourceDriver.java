package dev.staygone.ledger;

import dev.staygone.gate.DeletionCause;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import dev.staygone.spi.internal.EnumNames;
import java.util.List;
import java.util.stream.Stream;

/** Brings a new pulled source's answers to the gate. */
final class PulledSourceDriver {
  final SourceLedger source;
  final LedgerView view;
  private final PulledGate.Trust trust;

  PulledSourceDriver(SharedLedger ledger, SourcePolicy policy, boolean trustsRecreation) {
    this.source = ledger.newSource(true, policy);
    this.view = new LedgerView(ledger, source);
    this.trust = new PulledGate.Trust(trustsRecreation, true);
  }

  long nextSequence() {
    return source.write(WriteTransaction::nextSequence);
  }

  FetchRequest request(String id, String version) {
    return new FetchRequest(source.keyOf(id), id, SourceVersion.of(version));
  }

  /** The record's text is its ID and its version. */
  FetchResult present(String id, int version, Readers readers, long number) {
    return new FetchResult.Present(
        request(id, ""),
        number,
        source.encode(RecordContent.ofText(id + " " + version), readers),
        SourceVersion.of(String.valueOf(version)));
  }

  String present(String id, int version, long number) {
    return admit(present(id, version, Readers.EVERYONE, number));
  }

  String present(String id, int version) {
    return present(id, version, nextSequence());
  }

  String gone(String id, long number) {
    return admit(new FetchResult.Absent(request(id, ""), number, DeletionCause.SOURCE, true));
  }

  String gone(String id) {
    return gone(id, nextSequence());
  }

  /** Returns the outcome, "too old", or "queued" where there is none yet. */
  String admit(FetchResult result) {
    return source.write(
        tx -> {
          PulledGate gate = tx.pulledGate("sync");
          if (!gate.admit(List.of(result), trust).isEmpty()) {
            return "too old";
          }
          return Stream.of(Outcome.values())
              .filter(outcome -> gate.counts().of(outcome) > 0)
              .map(EnumNames::of)
              .findFirst()
              .orElse("queued");
        });
  }

  /** Whether an event that names this version leads to a question. */
  boolean asksAbout(String id, String version) {
    return !source
        .write(tx -> tx.pulledGate("sync").skipUnchanged(List.of(request(id, version)), false))
        .isEmpty();
  }

  long queued(PendingFetches.Cause cause) {
    return source.read(tx -> tx.pendingFetches().count(cause));
  }
}
