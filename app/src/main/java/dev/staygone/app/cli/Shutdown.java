package dev.staygone.app.cli;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Lets a command that serves stop cleanly on a signal. */
final class Shutdown {
  private static final Duration LONGEST_STOP = Duration.ofSeconds(25);

  private final CountDownLatch asked = new CountDownLatch(1);
  private final CountDownLatch done = new CountDownLatch(1);

  void listen() {
    Runtime.getRuntime().addShutdownHook(new Thread(this::stopCleanly));
  }

  void await() throws InterruptedException {
    asked.await();
  }

  void done() {
    done.countDown();
  }

  /** Sets the exit status itself, since the JVM would report a stop by signal as a failure. */
  private void stopCleanly() {
    asked.countDown();
    try {
      Runtime.getRuntime()
          .halt(
              done.await(LONGEST_STOP.toSeconds(), TimeUnit.SECONDS)
                  ? ExitStatus.DONE
                  : ExitStatus.FAILED);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
