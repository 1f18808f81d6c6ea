package dev.staygone.operations;

import dev.staygone.engine.DeliveryMode;
import dev.staygone.engine.Engine;
import dev.staygone.engine.Service;
import dev.staygone.erase.ErasureJob;
import dev.staygone.erase.Erasures;
import dev.staygone.erase.PurgeScrub;
import dev.staygone.ledger.Ledger;
import dev.staygone.spi.Advice;
import dev.staygone.spi.internal.Cooldown;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The tasks that belong to no source or sink. A sync command runs each once, and a service repeats
 * each as a job. Both use the one list here, so neither can miss a task.
 */
final class Upkeep {
  private static final Duration CHECK_FOR_PURGES_EVERY = Duration.ofSeconds(10);

  private static final Duration READ_GUARDS_EVERY = Duration.ofSeconds(30);

  private final List<Task> tasks;

  /** One task, as a command runs it and as a service polls it. */
  private record Task(String name, Runnable once, Runnable polled) {}

  Upkeep(Engine engine, EngineSettings settings, DeliveryMode mode, Consumer<Advice> warnings) {
    Erasures erasures = new Erasures(engine, settings.erasure(), mode::checkAlerts);
    Runnable resumeErasures =
        () -> {
          if (!erasures.resume().isEmpty()) {
            Optional.ofNullable(new StatusOperations(engine, mode).current().erasures().advice())
                .ifPresent(warnings);
          }
        };
    Runnable scrub = () -> new PurgeScrub(engine).runIfDue(warnings);
    Runnable readGuards = () -> settings.guards(engine).readThoseOnSinks(warnings);
    tasks =
        List.of(
            new Task(
                "the guards on sinks",
                readGuards,
                atMostEvery(READ_GUARDS_EVERY, engine.ledger(), readGuards)),
            new Task(
                "erasure",
                resumeErasures,
                new ErasureJob(erasures, engine.ledger(), engine.sources().erasureWindow())),
            new Task(
                "the rewrite after a purge",
                scrub,
                atMostEvery(CHECK_FOR_PURGES_EVERY, engine.ledger(), scrub)));
  }

  private static Runnable atMostEvery(Duration interval, Ledger clock, Runnable step) {
    Cooldown cooldown = new Cooldown();
    return () -> {
      if (cooldown.isOver(clock.now())) {
        cooldown.start(clock.now(), interval);
        step.run();
      }
    };
  }

  void runOnce() {
    tasks.forEach(task -> task.once().run());
  }

  void addTo(Service service) {
    tasks.forEach(task -> service.addJob(task.name(), task.polled()));
  }
}
