package dev.staygone.sinks.lucene;

import dev.staygone.spi.Sink;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Keeps an index's graphs up to date in the background. It has a thread only while work is due. */
final class GraphThread {
  /** Long enough for whoever asked for the lock to take it. */
  private static final Duration AFTER_YIELDING = YieldingLocks.CHECK_EVERY.multipliedBy(10);

  private final GraphUpkeep upkeep;
  private final GraphLimits limits;

  private boolean running;
  private boolean due;
  private boolean warned;

  /** The vectors that this program wrote. Up to as many rows are added before it exits. */
  private long owed;

  private boolean ending;
  private long deadline;

  GraphThread(GraphUpkeep upkeep, GraphLimits limits) {
    this.upkeep = upkeep;
    this.limits = limits;
  }

  /** Says that the index may have changed, and what this program has just written to it. */
  synchronized void wake(List<Sink.Change> written) {
    for (Sink.Change change : written) {
      owed += change instanceof Sink.Put put ? put.revision().vectors().size() : 0;
    }
    due = true;
    if (!running) {
      Thread thread = new Thread(this::work, "graphs of an index");
      thread.setDaemon(true);
      thread.start();
      running = true;
      ending = false;
    }
  }

  /**
   * Waits in proportion to what this program wrote. So a load leaves its graphs complete, and a
   * small command adds a little to those that are not.
   */
  synchronized void finish() {
    wake(List.of());
    endAfter(limits.grace());
  }

  /** Waits only until what has been built is saved. */
  synchronized void stop() {
    owed = -1;
    endAfter(Duration.ZERO);
  }

  private void endAfter(Duration grace) {
    ending = true;
    deadline = System.nanoTime() + grace.toNanos();
    notifyAll();
    try {
      while (running) {
        wait();
      }
      owed = 0;
    } catch (InterruptedException e) {
      owed = -1;
      deadline = System.nanoTime();
      Thread.currentThread().interrupt();
    }
  }

  private void work() {
    boolean ended = false;
    try {
      while (awaitTurn()) {
        GraphUpkeep.Outcome outcome = upkeep.run(this::mayAddRow);
        note(outcome);
        if (outcome == GraphUpkeep.Outcome.YIELDED) {
          Thread.sleep(AFTER_YIELDING.toMillis());
        }
      }
      ended = true;
    } catch (IOException | RuntimeException | InterruptedException e) {
      warn(e);
    } finally {
      if (!ended) {
        end();
      }
    }
  }

  /** Ends the work in the same step as it finds none, so that no call to wake is missed. */
  private synchronized boolean awaitTurn() throws InterruptedException {
    long until = System.nanoTime() + limits.pause().toNanos();
    while (due && !ending && until - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, until - System.nanoTime());
    }
    if (!due || mustStop()) {
      end();
      return false;
    }
    due = false;
    return true;
  }

  private synchronized void note(GraphUpkeep.Outcome outcome) {
    due |= outcome != GraphUpkeep.Outcome.IDLE;
    warned = false;
  }

  private synchronized void warn(Exception failure) {
    if (!warned) {
      System.getLogger(GraphThread.class.getName())
          .log(
              System.Logger.Level.WARNING,
              "A graph of the index could not be built ({0}), so search by meaning is slower for now."
                  + " Check the free space and the permissions of its folder.",
              failure.getClass().getSimpleName());
    }
    warned = true;
  }

  private synchronized boolean mayAddRow() {
    if (ending) {
      owed--;
    }
    return !mustStop();
  }

  private boolean mustStop() {
    return ending && ((owed < 0 && System.nanoTime() - deadline >= 0) || isToldToStop());
  }

  /** Whether a signal is ending the program. Only this refusal shows it. */
  private static boolean isToldToStop() {
    try {
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException shuttingDown) {
      return true;
    }
  }

  private synchronized void end() {
    running = false;
    notifyAll();
  }
}
