package dev.staygone.app.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import dev.staygone.deliver.Delivery;
import dev.staygone.engine.DeliveryMode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SharedDeliveryTest {
  /** More than are judged at a time. */
  private static final int WRITERS = 6;

  @RegisterExtension final Home home = new Home();

  /** Delivers nothing until every writer waits for it. */
  private static final class OneRound implements DeliveryMode {
    final Phaser writers = new Phaser(WRITERS);

    @Override
    public Delivery.Report afterDeletions() {
      return Delivery.Report.NOTHING;
    }

    @Override
    public Delivery.Report afterChanges() {
      writers.arriveAndAwaitAdvance();
      return Delivery.Report.NOTHING;
    }

    @Override
    public void checkAlerts() {}
  }

  @Test
  void aBatchThatWaitsForDeliveryHoldsUpNoOther() throws InterruptedException, ExecutionException {
    OneRound round = new OneRound();
    Client api =
        new Client(home, "{catalog: {type: push}}", installation -> installation.operations(round));
    List<Callable<Integer>> batches = new ArrayList<>();
    for (int n = 0; n < WRITERS; n++) {
      String body = "{\"records\":[{\"id\":\"r%d\",\"generation\":1}]}".formatted(n);
      batches.add(() -> api.send("job", "/api/v1/sources/catalog/batches", body).statusCode());
    }
    ExecutorService threads = Executors.newCachedThreadPool();

    try {
      for (Future<Integer> status : threads.invokeAll(batches, 120, TimeUnit.SECONDS)) {
        assertThat(status.get()).isEqualTo(200);
      }
      assertThat(round.writers.getPhase()).as("rounds of delivery").isEqualTo(1);
    } finally {
      round.writers.forceTermination();
      threads.shutdown();
    }
  }
}
