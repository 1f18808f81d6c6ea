package dev.staygone.reconcile;

import dev.staygone.ledger.Alerts;
import dev.staygone.ledger.Bucket;
import dev.staygone.ledger.Exports;
import dev.staygone.ledger.Halt;
import dev.staygone.ledger.Halts;
import dev.staygone.ledger.Paged;
import dev.staygone.ledger.Pass;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.Transaction;
import dev.staygone.spi.Hash;
import dev.staygone.sync.QuestionSpill;
import dev.staygone.sync.Run;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Raises and clears halts. A source's page stands for as long as any of its halts does. */
public final class Halting {
  private Halting() {}

  /** Where a halt came from: a pass over some buckets, or no pass and no buckets. */
  record Origin(@Nullable Pass pass, Set<Integer> buckets, @Nullable Instant proves) {
    static final Origin NO_PASS = new Origin(null, Set.of(), null);
  }

  /** The review key. It changes with the candidates, so an approval never covers unseen ones. */
  public static String keyOf(String source, Halt halt) {
    return "halt:" + source + ":" + halt.number();
  }

  public static String nextStep(String source, Halt halt) {
    return "Check the source and its access, then decide: staygone review show "
        + keyOf(source, halt);
  }

  /** The halt, its candidates and its page commit together. */
  static void raise(
      Run run, Origin origin, Halt.Findings findings, QuestionSpill candidates, Evidence evidence) {
    Hash fingerprint = fingerprint(findings, candidates);
    run.ledger()
        .update(
            tx -> {
              Optional<Halt> same =
                  tx.halts().all().stream()
                      .filter(
                          old ->
                              old.fingerprint().equals(fingerprint)
                                  && (old.pass() == null) == (origin.pass() == null))
                      .findFirst();
              Halt halt =
                  new Halt(
                      same.map(Halt::number).orElseGet(tx::draw),
                      same.map(Halt::raisedAt).orElse(tx.now()),
                      fingerprint,
                      findings,
                      origin.pass(),
                      origin.proves(),
                      false);
              tx.halts().put(halt);
              tx.feed().endTrust(tx);
              if (origin.pass() != null && findings.sample().gone() > 0) {
                // No one knows since when they have been gone, and the feed did not say so.
                tx.passLog().withdrawFeedProofs(origin.pass().number());
              }
              for (List<Question> page : candidates.pages(Paged.SIZE)) {
                tx.halts()
                    .addCandidates(
                        halt,
                        page.stream()
                            .map(one -> new Halts.Candidate(one, evidence.answers().get(one.key())))
                            .toList());
                if (same.isPresent()) {
                  // Only the sample has changed, and it comes first.
                  break;
                }
              }
              replace(tx, run.ledger().name(), origin, halt.number());
            });
  }

  /** Clears the halts that this origin raised earlier. */
  static void clear(Transaction tx, String source, Origin origin) {
    replace(tx, source, origin, 0);
  }

  private static void replace(Transaction tx, String source, Origin origin, long successor) {
    tx.buckets().tie(origin.buckets(), successor);
    Set<Long> tied = tx.buckets().all().stream().map(Bucket::halt).collect(Collectors.toSet());
    for (Halt halt : tx.halts().all()) {
      boolean replaced =
          halt.pass() == null ? origin.pass() == null : !tied.contains(halt.number());
      if (replaced && halt.number() != successor) {
        tx.halts().remove(halt);
      }
    }
    page(tx, source);
  }

  static void page(Transaction tx, String source) {
    Alerts.Topic topic = new Alerts.Topic(Alerts.Kind.HALT, source, "");
    List<Halt> halts = tx.halts().all();
    if (halts.isEmpty()) {
      tx.alerts().resolve(topic, tx.now());
    } else {
      Halt first = halts.get(0);
      tx.alerts().raise(topic, first.findings().summary(source), nextStep(source, first), tx.now());
    }
  }

  private static Hash fingerprint(Halt.Findings findings, QuestionSpill candidates) {
    long high = findings.trigger().name().hashCode();
    long low = findings.waivesCanaries() ? 1 : 0;
    Exports.Older export = findings.export();
    low += export == null ? 0 : export.time().toEpochMilli();
    for (List<Question> page : candidates.pages(Paged.SIZE)) {
      for (Question question : page) {
        high += question.key().high();
        low += question.key().low();
      }
    }
    return new Hash(high, low);
  }
}
