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

  private final String searchPath;
  private boolean searched;
  private @Nullable Tesseract tesseract;

  ParserPool(ParserProcess.Launch launch) {
    this(launch, Objects.requireNonNullElse(System.getenv("PATH"), ""));
  }

  /** Tesseract is looked for in the folders of the search path. */
  ParserPool(ParserProcess.Launch launch, String searchPath) {
    this.launch = launch;
    this.searchPath = searchPath;
  }

  /** Names what the machine adds to the parsers, so that a cached text can depend on it. */
  String abilities() {
    return tesseract().map(found -> "ocr:" + found.languages()).orElse("");
  }

  private synchronized Optional<Tesseract> tesseract() {
    if (!searched) {
      tesseract = Tesseract.find(searchPath).orElse(null);
      searched = true;
    }
    return Optional.ofNullable(tesseract);
  }

  private ParserProcess start() {
    return ParserProcess.start(launch, tesseract().map(Tesseract::command).orElse(List.of()));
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
      return parseIn(reused != null ? reused : start(), format, bytes)
          .or(() -> parseIn(start(), format, bytes))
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
