package dev.staygone.content;

import dev.staygone.spi.Problem;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;

/** A pool of {@link ParserProcess}es, which starts a new one only when none is idle. */
final class ParserPool {
  private final ParserProcess.Launch launch;
  private final Semaphore permits =
      new Semaphore(Math.min(4, Runtime.getRuntime().availableProcessors()));
  private final Deque<ParserProcess> idle = new ConcurrentLinkedDeque<>();

  ParserPool(ParserProcess.Launch launch) {
    this.launch = launch;
  }

  List<String> parse(DocumentFormat format, byte[] bytes) {
    try {
      permits.acquire();
    } catch (InterruptedException e) {
      throw Problem.interrupted();
    }
    try {
      // An idle process may have exited or been killed, so retry once in a new one.
      ParserProcess reused = idle.pollFirst();
      return parseIn(reused != null ? reused : ParserProcess.start(launch), format, bytes)
          .or(() -> parseIn(ParserProcess.start(launch), format, bytes))
          .orElseThrow(() -> new UnreadableDocument(UnreadableReason.CRASHED));
    } finally {
      permits.release();
    }
  }

  private Optional<List<String>> parseIn(
      ParserProcess process, DocumentFormat format, byte[] bytes) {
    try {
      return process.parse(format, bytes);
    } finally {
      if (process.isReady()) {
        idle.addFirst(process);
      } else {
        process.kill();
      }
    }
  }
}
