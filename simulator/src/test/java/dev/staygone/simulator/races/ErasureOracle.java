package dev.staygone.simulator.races;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.staygone.ledger.SourceLedger;
import dev.staygone.simulator.Invariant;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Looks for erased records wherever bytes are kept, without the engine's registry of copies. A
 * record's text has its ID, so one search finds both.
 */
final class ErasureOracle {
  private final SimDatabase database;
  private final Path dataDir;
  private final List<SinkOracle> sinks;
  private final Map<String, SourceLedger> requested = new TreeMap<>();

  ErasureOracle(SimDatabase database, Path dataDir, List<SinkOracle> sinks) {
    this.database = database;
    this.dataDir = dataDir;
    this.sinks = sinks;
  }

  void requested(SourceLedger source, String id) {
    requested.put(id, source);
  }

  /** From the commit that completes a request on, no copy may have its record. */
  void check() {
    List<String> erased =
        requested.entrySet().stream()
            .filter(one -> isComplete(one.getValue(), one.getKey()))
            .map(Map.Entry::getKey)
            .toList();
    if (erased.isEmpty()) {
      return;
    }
    Map<String, String> copies = database.dump();
    copies.putAll(files());
    for (String id : erased) {
      List<String> holders = new ArrayList<>();
      copies.forEach(
          (name, bytes) -> {
            if (bytes.contains(id)) {
              holders.add(name);
            }
          });
      sinks.stream()
          .filter(one -> one.sink.hasBytesOf(id))
          .forEach(one -> holders.add(one.sink.name));
      if (!holders.isEmpty()) {
        throw Invariant.NOT_ERASED.violated(id + " is still in " + holders);
      }
    }
  }

  private static boolean isComplete(SourceLedger source, String id) {
    return source
        .ledger()
        .read(shared -> shared.erasures().naming(source.id(), source.keyOf(id)))
        .stream()
        .anyMatch(request -> request.completedAt() != null);
  }

  private Map<String, String> files() {
    Map<String, String> files = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(dataDir)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        files.put(dataDir.relativize(file).toString(), Files.readString(file, ISO_8859_1));
      }
      return files;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
