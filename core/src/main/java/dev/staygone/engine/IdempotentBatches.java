package dev.staygone.engine;

import dev.staygone.gate.Reason;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.push.Batch;
import dev.staygone.push.BatchReport;
import dev.staygone.push.IdempotencyKeys;
import dev.staygone.spi.Hash;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * Answers a batch that is sent again under its key with the first answer, so that a retry is not
 * counted twice.
 */
public final class IdempotentBatches {
  private static final int LOCKS = 64;

  private final Engine engine;
  private final Batch batch;

  public IdempotentBatches(Engine engine, Batch batch) {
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
              Optional<IdempotencyKeys.Answered> first =
                  source.read(
                      transaction ->
                          IdempotencyKeys.in(transaction).find(request, engine.ledger().now()));
              if (first.isPresent()) {
                return first
                    .filter(answered -> answered.digest().equals(digest))
                    .map(IdempotencyKeys.Answered::answer);
              }
              long erasures = source.read(transaction -> transaction.erasures().count());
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
                                  IdempotencyKeys.in(tx)
                                      .add(
                                          request,
                                          new IdempotencyKeys.Answered(digest, text),
                                          tx.now());
                                }
                              });
                        }
                        return text;
                      }));
            });
  }
}
