package dev.staygone.app.erasure;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.json.Json;
import dev.staygone.engine.Engine;
import dev.staygone.erase.Mentions;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import dev.staygone.storage.LocalFiles;
import dev.staygone.storage.lock.Locks;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Evaluation snapshots: the live records' chunks at one time, as JSON Lines that only an erasure
 * changes.
 */
public final class Snapshots implements ErasableCopy {
  private static final String SUFFIX = ".jsonl";
  private static final String DRAFT = ".partial";
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");

  private final Engine engine;
  private final Path folder;

  public Snapshots(Engine engine) {
    this.engine = engine;
    this.folder = engine.workspace().dataDir().resolve("snapshots");
  }

  /** One snapshot. */
  public record Snapshot(String name, String path, long records, long bytes) {}

  /** Of {@code snapshot list}. */
  public record Listed(List<Snapshot> snapshots) {}

  private record Line(
      Hash key,
      String source,
      String id,
      long revision,
      String title,
      @Nullable List<String> readers,
      List<String> chunks) {}

  private interface Work<T> {
    T run() throws IOException;
  }

  private interface Filling {
    void into(Writer out) throws IOException;
  }

  /** Takes the named source, or all. */
  public Snapshot create(String name, @Nullable String source) {
    if (engine.workspace().sharedByWorkers()) {
      throw Problem.badInput(
          "A snapshot is a file on this machine, which an erasure by a worker on another could not reach.",
          "Snapshots need the embedded engine.");
    }
    Path file = fileOf(name);
    List<RegisteredSource> mirrors = engine.sources().oneOrAll(source);
    return locked(
        () -> {
          if (Files.exists(file)) {
            throw Problem.badInput(
                "There is already a snapshot '" + name + "'.",
                "Choose another name, or run: staygone snapshot drop " + name);
          }
          write(
              file,
              out ->
                  mirrors.forEach(
                      registeredSource ->
                          engine
                              .delivery()
                              .forEachRevision(
                                  registeredSource.ledger(),
                                  (key, one) -> writeLine(out, key, one))));
          return describe(file);
        });
  }

  private static void writeLine(Writer out, Hash key, Sink.Revision one) {
    try {
      out.write(
          Json.text(
                  new Line(
                      key,
                      one.source(),
                      one.id(),
                      one.number(),
                      one.title(),
                      one.readers().principals(),
                      one.chunks()))
              + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Offers each line of each snapshot. It takes no lock, so that no erasure waits for it. */
  void forEachText(Consumer<Mentions.Stored> records) {
    try {
      for (Path file : files()) {
        if (file.toString().endsWith(SUFFIX)) {
          try (BufferedReader in = Files.newBufferedReader(file)) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
              if (!line.isBlank()) {
                records.accept(textOf(Json.MAPPER.readTree(line)));
              }
            }
          }
        }
      }
    } catch (JsonProcessingException e) {
      throw notOurs();
    } catch (IOException e) {
      throw LocalFiles.failure(folder, e);
    }
  }

  private static Mentions.Stored textOf(JsonNode line) {
    return new Mentions.Stored(
        line.path("source").asText(),
        line.path("id").asText(),
        line.path("title").asText(),
        line.path("chunks").valueStream().map(JsonNode::asText).toList());
  }

  public Listed list() {
    return locked(
        () -> {
          List<Snapshot> all = new ArrayList<>();
          for (Path file : files()) {
            if (file.toString().endsWith(SUFFIX)) {
              all.add(describe(file));
            }
          }
          return new Listed(all);
        });
  }

  public Snapshot drop(String name) {
    Path file = fileOf(name);
    return locked(
        () -> {
          if (!Files.exists(file)) {
            throw Problem.notFound(
                "There is no snapshot '" + name + "'.", "See them with: staygone snapshot list");
          }
          Snapshot dropped = describe(file);
          Files.delete(file);
          return dropped;
        });
  }

  @Override
  public void erase(Set<Hash> keys) {
    locked(
        () -> {
          for (Path file : files()) {
            if (file.toString().endsWith(DRAFT)) {
              Files.deleteIfExists(file);
            } else if (holds(file, keys)) {
              write(
                  file,
                  out -> {
                    try (BufferedReader in = Files.newBufferedReader(file)) {
                      for (String line = in.readLine(); line != null; line = in.readLine()) {
                        if (!isOf(line, keys)) {
                          out.write(line + "\n");
                        }
                      }
                    }
                  });
            }
          }
          return true;
        });
  }

  @Override
  public ReadBack verify(Set<Hash> keys) {
    return locked(
        () -> {
          List<Path> files = files();
          for (Path file : files) {
            if (holds(file, keys)) {
              return ReadBack.pending("A snapshot still has a record.");
            }
          }
          return ReadBack.clean(
              Check.BYTES,
              files.isEmpty()
                  ? "This data folder has no snapshot."
                  : "Every line of each snapshot in this data folder was read, and none is of the records.",
              "Snapshots that were copied elsewhere. " + FREED_BLOCKS);
        });
  }

  private static boolean holds(Path file, Set<Hash> keys) throws IOException {
    try (Stream<String> lines = Files.lines(file)) {
      return lines.anyMatch(line -> isOf(line, keys));
    } catch (UncheckedIOException e) {
      throw notOurs();
    }
  }

  /** A line that names no record could be about any. */
  private static boolean isOf(String line, Set<Hash> keys) {
    try {
      return !line.isBlank()
          && keys.contains(
              Hash.parse(Json.MAPPER.readTree(line).path("key").asText())
                  .orElseThrow(Snapshots::notOurs));
    } catch (JsonProcessingException e) {
      throw notOurs();
    }
  }

  private static Problem notOurs() {
    return Problem.failed(
        "The snapshots folder has something that is not a snapshot, and so cannot be read back.",
        "Move it out of the data folder, and check it yourself.");
  }

  private void write(Path file, Filling filling) throws IOException {
    Path draft = folder.resolve(file.getFileName() + DRAFT);
    LocalFiles.folder(folder);
    try {
      try (Writer out = Files.newBufferedWriter(draft)) {
        filling.into(out);
      }
      LocalFiles.publish(draft, file);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private List<Path> files() throws IOException {
    if (!Files.exists(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> !file.endsWith(".DS_Store")).sorted().toList();
    }
  }

  private static Snapshot describe(Path file) throws IOException {
    String name = file.getFileName().toString();
    try (Stream<String> lines = Files.lines(file, StandardCharsets.ISO_8859_1)) {
      return new Snapshot(
          name.substring(0, name.length() - SUFFIX.length()),
          file.toString(),
          lines.count(),
          Files.size(file));
    }
  }

  private Path fileOf(String name) {
    if (!NAME.matcher(name).matches()) {
      throw Problem.badInput(
          "A snapshot's name takes up to 100 letters, digits, dots, dashes and underscores.",
          "Begin it with a letter or a digit, as in eval-2027-01");
    }
    return folder.resolve(name + SUFFIX);
  }

  /** An erasure waits here for a snapshot that began before it, and then rewrites that too. */
  private <T> T locked(Work<T> work) {
    try (Locks.Held unused = engine.ledger().locks().acquire("snapshots")) {
      return work.run();
    } catch (IOException e) {
      throw LocalFiles.failure(folder, e);
    } catch (UncheckedIOException e) {
      throw LocalFiles.failure(folder, requireNonNull(e.getCause()));
    }
  }
}
