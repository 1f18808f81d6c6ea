package dev.staygone.deliver;

import dev.staygone.ledger.Ledger;
import dev.staygone.processing.Embedder;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import dev.staygone.storage.lock.Locks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Finds a wrong vector size before any work begins. An outage is left for delivery to retry. */
final class VectorSizeCheck {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private VectorSizeCheck() {}

  static void run(Ledger ledger, Embedder embedder, List<RegisteredSink> sinks) {
    List<Callable<Object>> checks = new ArrayList<>();
    checks.add(Executors.callable(() -> checkModel(ledger, embedder)));
    sinks.forEach(to -> checks.add(Executors.callable(() -> checkStore(ledger, to))));
    ExecutorService threads =
        Executors.newCachedThreadPool(
            work -> {
              Thread thread = new Thread(work, "vector size check");
              thread.setDaemon(true);
              return thread;
            });
    List<Problem> wrongSizes = new ArrayList<>();
    try {
      for (Future<Object> check :
          threads.invokeAll(checks, TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)) {
        try {
          if (!check.isCancelled()) {
            check.get();
          }
        } catch (ExecutionException e) {
          if (e.getCause() instanceof Problem problem && problem.isBadInput()) {
            if (!(problem.getCause() instanceof Sink.WrongSize)) {
              throw problem;
            }
            wrongSizes.add(problem);
          }
        }
      }
      // If any store has the right size, the others are being replaced and still need deletions.
      if (wrongSizes.size() == sinks.size()) {
        throw wrongSizes.get(0);
      }
    } catch (InterruptedException e) {
      throw Problem.interrupted();
    } finally {
      threads.shutdownNow();
    }
  }

  /** Once for each model, so that a sync with nothing to embed makes no call. */
  private static void checkModel(Ledger ledger, Embedder embedder) {
    String space = embedder.space().name();
    if (!ledger.read(tx -> tx.catalog().isChecked(space))) {
      embedder.embedNow(EmbeddingCalls.CANARY);
      ledger.write(tx -> tx.catalog().markChecked(space));
    }
  }

  private static void checkStore(Ledger ledger, RegisteredSink to) {
    try (Locks.Held unused = ledger.locks().acquire(to.lock())) {
      to.sink().claim(ledger.id());
    }
  }
}
