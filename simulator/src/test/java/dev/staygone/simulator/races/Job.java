package dev.staygone.simulator.races;

import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;

/** One process's work, on a thread that runs only when the scheduler lets it. */
final class Job {
  final String name;
  final long started;
  final Semaphore baton = new Semaphore(0);

  /** It may run again once this holds. */
  BooleanSupplier ready = () -> true;

  /** Whether it runs to its end without interruption, unless it must wait for a lock. */
  boolean swift;

  long stalledUntil;
  boolean killed;

  /** It is killed at this step from now, if that is above 0. */
  int crashesIn;

  private Intent intent = new Intent.Routine();
  private boolean committed;

  Job(String name, long started) {
    this.name = name;
    this.started = started;
  }

  Intent intent() {
    return intent;
  }

  void intend(Intent next) {
    intent = next;
    committed = false;
  }

  /** Returns whether this commit is the first under its intent, and so the one that acts on it. */
  boolean commit() {
    boolean first = !committed;
    committed = true;
    return first;
  }
}
