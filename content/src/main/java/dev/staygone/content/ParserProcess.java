package dev.staygone.content;

import dev.staygone.spi.Problem;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * A child JVM that runs {@link ParserMain}, one document at a time. A thread is not enough: a hung
 * thread cannot be stopped, and one that fills the heap would also fail the ledger's threads.
 */
final class ParserProcess {
  /** How to start a process, and how long it may spend on one document. */
  record Launch(Class<?> main, int heapMb, Duration timeout) {
    static final Launch STANDARD =
        new Launch(ParserMain.class, DocumentLimits.PARSER_HEAP_MB, DocumentLimits.PARSE_TIME);
  }

  /** The JVM's exit code under {@code ExitOnOutOfMemoryError}. */
  private static final int EXIT_OUT_OF_MEMORY = 3;

  private static final Duration START_TIME = Duration.ofMinutes(1);

  private final Process process;
  private final Duration timeout;
  private final DataInputStream answers;
  private final DataOutputStream requests;
  private volatile boolean timedOut;
  private boolean ready;

  private ParserProcess(Process process, Duration timeout) {
    this.process = process;
    this.timeout = timeout;
    this.answers = new DataInputStream(process.getInputStream());
    this.requests = new DataOutputStream(process.getOutputStream());
  }

  static ParserProcess start(Launch launch, List<String> ocrCommand) {
    ProcessBuilder builder = command(launch);
    builder.command().addAll(ocrCommand);
    try {
      ParserProcess parserProcess = new ParserProcess(builder.start(), launch.timeout());
      parserProcess.awaitGreeting();
      return parserProcess;
    } catch (IOException e) {
      throw Problem.failed(
          "The Java process that parses documents could not be started.",
          "Check that the machine has free memory, then run the command again.",
          e);
    }
  }

  /** Returns the document's blocks, or nothing if the process died for an unknown reason. */
  Optional<List<Block>> parse(DocumentFormat format, byte[] bytes) {
    ready = false;
    CompletableFuture<Void> alarm = killAfter(timeout);
    try {
      ParserProtocol.writeRequest(requests, new ParserProtocol.Request(format, bytes));
      while (ParserProtocol.readProgress(answers)) {
        alarm.complete(null);
        alarm = killAfter(timeout);
      }
      List<Block> blocks = ParserProtocol.readAnswer(answers);
      ready = true;
      return Optional.of(blocks);
    } catch (UnreadableDocument document) {
      // A stack overflow can leave a class half initialised, which would fail later documents.
      ready = document.reason() != UnreadableReason.TOO_DEEP;
      throw document;
    } catch (IOException e) {
      if (exitCode() == EXIT_OUT_OF_MEMORY) {
        throw new UnreadableDocument(UnreadableReason.OUT_OF_MEMORY);
      }
      if (timedOut) {
        throw new UnreadableDocument(UnreadableReason.TOO_SLOW);
      }
      return Optional.empty();
    } finally {
      alarm.complete(null);
    }
  }

  /** Whether the process finished its last document and can take another. */
  boolean isReady() {
    return ready && !timedOut;
  }

  void kill() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }

  private void awaitGreeting() throws IOException {
    CompletableFuture<Void> alarm = killAfter(START_TIME);
    try {
      ParserProtocol.readGreeting(answers);
    } catch (IOException e) {
      kill();
      throw e;
    } finally {
      alarm.complete(null);
    }
  }

  /** Kills the process after this time, unless the returned future is completed first. */
  @SuppressWarnings("FutureReturnValueIgnored") // Its only effect is the kill.
  private CompletableFuture<Void> killAfter(Duration time) {
    CompletableFuture<Void> alarm = new CompletableFuture<>();
    alarm
        .orTimeout(time.toMillis(), TimeUnit.MILLISECONDS)
        .exceptionally(
            late -> {
              timedOut = true;
              List<ProcessHandle> children = process.descendants().toList();
              // Process.destroy closes the pipes, which would block behind a stuck write.
              process.toHandle().destroyForcibly();
              children.forEach(ProcessHandle::destroyForcibly);
              return null;
            });
    return alarm;
  }

  private int exitCode() {
    try {
      return process.waitFor();
    } catch (InterruptedException e) {
      throw Problem.interrupted();
    }
  }

  private static ProcessBuilder command(Launch launch) {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    ProcessBuilder builder =
        new ProcessBuilder(
                java.toString(),
                "-Xms32m",
                "-Xmx" + launch.heapMb() + "m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                // Standard output carries the results, so the JVM must not log to it.
                "-Xlog:disable",
                "-XX:+DisplayVMOutputToStderr",
                // No dump or temporary file may keep content. The tmpdir is a file, so writes to it
                // fail.
                "-XX:-CreateCoredumpOnCrash",
                "-XX:+ErrorFileToStderr",
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + java,
                "-Djava.awt.headless=true",
                "-Djdk.xml.maxElementDepth=" + DocumentLimits.DEPTH,
                "-cp",
                System.getProperty("java.class.path"),
                launch.main().getName())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    // The child must not inherit secrets or our JVM options. It needs the locale to decode paths.
    builder.environment().keySet().removeIf(name -> !name.matches("(?i)LANG|LC_.*|SystemRoot"));
    return builder;
  }
}
