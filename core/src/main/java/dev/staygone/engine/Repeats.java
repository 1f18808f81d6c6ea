package dev.staygone.engine;

import dev.staygone.gate.Reason;
import dev.staygone.ledger.Requests;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.push.Batch;
import dev.staygone.push.BatchReport;
import dev.staygone.spi.Hash;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * Answers a batch that is sent again under its key with the first answer, so that a retry is not
 * counted twice.
 */
public final class Repeats {
  private static final int LOCKS = 64;

  private final Engine engine;
  private final Batch batch;

  public Repeats(Engine engine, Batch batch) {
    this.engine = engine;
    this.batch = batch;
  }

  /** Returns nothing if the writer has used the key for another batch. */
  public Optional<String> applyOnce(
      String writer, String key, byte[] bodyDigest, Function<BatchReport, String> answer) {
    SourceLedger source = batch.source();
    Hash request = source.keyOf(writer + "\0" + key);
    Hash digest = source.keyOf(bodyDigest);
    return engine
        .ledger()
        .locks()
        .holding(
            "request-" + Math.floorMod(request.low(), LOCKS),
            () -> {
              Optional<Requests.Answered> first =
                  source.read(tables -> tables.requests().find(request, engine.ledger().now()));
              if (first.isPresent()) {
                return first
                    .filter(answered -> answered.digest().equals(digest))
                    .map(Requests.Answered::answer);
              }
              long erasures = source.read(tables -> tables.erasures().count());
              return Optional.of(
                  engine.apply(
                      batch,
                      writer,
                      report -> {
                        AtomicBoolean namesErased = new AtomicBoolean();
                        String text =
                            answer.apply(
                                report.watching(
                                    one ->
                                        namesErased.compareAndSet(
                                            false, one.reason() == Reason.ERASED)));
                        // Refused writes must be judged when they are sent again, and an erased ID
                        // is never kept.
                        if (report.counts().refused() == 0 && !namesErased.get()) {
                          source.update(
                              tx -> {
                                if (tx.erasures().count() == erasures) {
                                  tx.requests()
                                      .add(request, new Requests.Answered(digest, text), tx.now());
                                }
                              });
                        }
                        return text;
                      }));
            });
  }
}
