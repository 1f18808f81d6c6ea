package dev.staygone.simulator.races;

import dev.staygone.storage.lock.Locks;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Locks that the scheduler waits for. A killed job frees its own as it unwinds. */
final class SimLocks implements Locks {
  private final Scheduler scheduler;
  private final Set<String> held = new HashSet<>();

  SimLocks(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  @Override
  public Optional<Held> tryAcquire(String name) {
    scheduler.step("tries lock " + name);
    return held.contains(name) ? Optional.empty() : Optional.of(take(name));
  }

  @Override
  public Held acquire(String name) {
    scheduler.step("wants lock " + name);
    scheduler.await(() -> !held.contains(name));
    return take(name);
  }

  private Held take(String name) {
    held.add(name);
    return () -> held.remove(name);
  }
}
