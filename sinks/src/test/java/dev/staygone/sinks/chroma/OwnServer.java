package dev.staygone.sinks.chroma;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.fixtures.TestServers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A real Chroma server whose folder the test can read and replace. */
final class OwnServer implements AutoCloseable {
  final Path folder;
  private final int port;
  private Process process;

  OwnServer(Path scratch) throws IOException {
    folder = scratch.resolve("chroma");
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    start();
  }

  String url() {
    return "http://127.0.0.1:" + port;
  }

  void vacuum() throws IOException {
    close();
    assertThat(run("vacuum", "--force").onExit().orTimeout(1, TimeUnit.MINUTES).join().exitValue())
        .isZero();
    start();
  }

  /** Does what the docs tell an operator to: copies the present rows into a new folder. */
  void rebuild(TestCollection... collections) throws IOException {
    List<Runnable> copies = new ArrayList<>();
    for (TestCollection collection : collections) {
      JsonNode metadata = collection.describe().get("metadata");
      List<TestCollection.Stored> rows = collection.rows();
      copies.add(() -> collection.create(metadata).upsert(rows));
    }
    close();
    Files.move(folder, folder.resolveSibling("old-" + UUID.randomUUID()));
    start();
    copies.forEach(Runnable::run);
  }

  boolean holds(String text) throws IOException {
    return Files.readString(folder.resolve("chroma.sqlite3"), StandardCharsets.ISO_8859_1)
        .contains(text);
  }

  private void start() throws IOException {
    process = run("run", "--host", "127.0.0.1", "--port", String.valueOf(port));
    long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    while (true) {
      try {
        new Socket(InetAddress.getLoopbackAddress(), port).close();
        return;
      } catch (IOException notYet) {
        if (!process.isAlive() || System.nanoTime() - deadline > 0) {
          close();
          throw notYet;
        }
        LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
      }
    }
  }

  private Process run(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(TestServers.chromaProgram()));
    command.addAll(List.of(arguments));
    command.addAll(List.of("--path", folder.toString()));
    return new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .start();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
