package dev.staygone.testkit.ledger;

import dev.staygone.gate.Cause;
import dev.staygone.ledger.Outcome;
import dev.staygone.ledger.Policy;
import dev.staygone.ledger.PulledGate;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.Questions;
import dev.staygone.ledger.Reply;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Transaction;
import dev.staygone.ledger.Version;
import dev.staygone.spi.Names;
import dev.staygone.spi.Picture;
import dev.staygone.spi.Readers;
import java.util.List;
import java.util.stream.Stream;

/** Brings a new pulled source's answers to the gate. */
final class Pulling {
  final SourceLedger source;
  final View view;
  private final PulledGate.Trust trust;

  Pulling(Rig rig, Policy policy, boolean trustsRecreation) {
    this.source = rig.newSource(true, policy);
    this.view = new View(rig, source);
    this.trust = new PulledGate.Trust(trustsRecreation, true);
  }

  long draw() {
    return source.write(Transaction::draw);
  }

  Question question(String id, String version) {
    return new Question(source.keyOf(id), id, Version.of(version));
  }

  /** The record's text is its ID and its version. */
  Reply present(String id, int version, Readers readers, long number) {
    return new Reply(
        question(id, ""),
        number,
        new Reply.Present(
            source.seal(Picture.ofText(id + " " + version), readers),
            Version.of(String.valueOf(version))));
  }

  String present(String id, int version, long number) {
    return admit(present(id, version, Readers.EVERYONE, number));
  }

  String present(String id, int version) {
    return present(id, version, draw());
  }

  String gone(String id, long number) {
    return say(id, number, new Reply.Absent(Cause.SOURCE, true));
  }

  String gone(String id) {
    return gone(id, draw());
  }

  String say(String id, long number, Reply.Said said) {
    return admit(new Reply(question(id, ""), number, said));
  }

  /** Returns the outcome, "too old", or "queued" where there is none yet. */
  String admit(Reply reply) {
    return source.write(
        tx -> {
          PulledGate gate = tx.pulledGate("sync");
          if (!gate.admit(List.of(reply), trust).isEmpty()) {
            return "too old";
          }
          return Stream.of(Outcome.values())
              .filter(outcome -> gate.tally().of(outcome) > 0)
              .map(Names::of)
              .findFirst()
              .orElse("queued");
        });
  }

  /** Whether an event that names this version leads to a question. */
  boolean asksAbout(String id, String version) {
    return !source
        .write(tx -> tx.pulledGate("sync").sift(List.of(question(id, version)), false))
        .isEmpty();
  }

  long queued(Questions.Why why) {
    return source.read(tables -> tables.questions().count(why));
  }
}
