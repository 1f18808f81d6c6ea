package dev.staygone.simulator.operations;

import dev.staygone.simulator.Invariant;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The backups that the product writes, as real files, and what people do with them. */
final class BackupFiles {
  private final World world;

  /** Where each is now. */
  private final List<Path> files = new ArrayList<>();

  BackupFiles(World world) {
    this.world = world;
  }

  /** Returns its number. */
  int write() {
    int number = files.size();
    Path file = world.disk.dataDir().resolve("backups").resolve(number + ".db");
    world.happen(
        "backup " + number + " is written", () -> world.product().erasures.backups().write(file));
    files.add(file);
    return number;
  }

  int count() {
    return files.size();
  }

  void move(int number) {
    Path from = files.get(number);
    Path to = from.resolveSibling("moved-" + from.getFileName());
    try {
      files.set(number, Files.move(from, to));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    world.note("backup " + number + " is moved");
  }

  void registerAll() {
    for (Path file : files) {
      world.happen(
          "backups register " + file.getFileName(),
          () -> {
            world.product().erasures.backups().register(file);
            world.product().erasures.resume();
          });
    }
  }

  /** As a database in memory needs it, which cannot have a write-ahead log. */
  byte[] image(int number) {
    byte[] image = bytesOf(files.get(number));
    image[18] = 1;
    image[19] = 1;
    return image;
  }

  void checkErased(String id) {
    for (Path file : files) {
      if (new String(bytesOf(file), StandardCharsets.ISO_8859_1).contains(id + "@")) {
        throw Invariant.NOT_ERASED.violated(
            "the erasure of " + id + " is complete, and " + file.getFileName() + " has its text");
      }
    }
  }

  private static byte[] bytesOf(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
