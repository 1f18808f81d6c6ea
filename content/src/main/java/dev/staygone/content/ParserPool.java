package dev.staygone.content;

import dev.staygone.spi.Body;
import dev.staygone.spi.Problem;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** A pool of {@link ParserProcess}es, which starts a new one only when none is idle. */
final class ParserPool {
  private final ParserProcess.Launch launch;
  private final Semaphore permits =
      new Semaphore(Math.min(4, Runtime.getRuntime().availableProcessors()));
  private final Deque<ParserProcess> idle = new ConcurrentLinkedDeque<>();

  private @Nullable List<String> ocrArguments;

  ParserPool(ParserProcess.Launch launch) {
    this.launch = launch;
  }

  /** Names what the machine adds to the parsers, so that a cached text can depend on it. */
  String abilities() {
    List<String> arguments = ocrArguments();
    return arguments.isEmpty() ? "" : "ocr:" + arguments.get(1);
  }

  /** Tesseract's path and its languages, or nothing. It is looked for once, when first needed. */
  private synchronized List<String> ocrArguments() {
    if (ocrArguments == null) {
      ocrArguments =
          Tesseract.find(Objects.requireNonNullElse(System.getenv("PATH"), ""))
              .map(
                  found -> List.of(found.program().toString(), String.join("+", found.languages())))
              .orElse(List.of());
    }
    return ocrArguments;
  }

  List<Block> parse(DocumentFormat format, Body.Document document) {
    byte[] bytes = document.bytes();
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

  private Optional<List<Block>> parseIn(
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
