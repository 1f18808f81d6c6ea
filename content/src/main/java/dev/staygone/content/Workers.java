package dev.staygone.content;

import dev.staygone.spi.Problem;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;

/** Lends each document a {@link Worker}, and starts one only when none is free. */
final class Workers {
  private final Worker.Launch launch;
  private final Semaphore turns =
      new Semaphore(Math.min(4, Runtime.getRuntime().availableProcessors()));
  private final Deque<Worker> idle = new ConcurrentLinkedDeque<>();

  Workers(Worker.Launch launch) {
    this.launch = launch;
  }

  List<String> parse(Format format, byte[] bytes) {
    try {
      turns.acquire();
    } catch (InterruptedException e) {
      throw Problem.interrupted();
    }
    try {
      // A worker may have retired or been killed from outside, so one death proves nothing.
      Worker rested = idle.pollFirst();
      return ask(rested != null ? rested : Worker.start(launch), format, bytes)
          .or(() -> ask(Worker.start(launch), format, bytes))
          .orElseThrow(() -> new Refusal(Flaw.CRASHED));
    } finally {
      turns.release();
    }
  }

  private Optional<List<String>> ask(Worker worker, Format format, byte[] bytes) {
    try {
      return worker.parse(format, bytes);
    } finally {
      if (worker.isReady()) {
        idle.addFirst(worker);
      } else {
        worker.kill();
      }
    }
  }
}
