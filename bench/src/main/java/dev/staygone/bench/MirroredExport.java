package dev.staygone.bench;

import static java.util.Objects.requireNonNull;

import dev.staygone.app.config.Config;
import dev.staygone.app.operations.AppOperations;
import dev.staygone.app.operations.Installation;
import dev.staygone.engine.Engine;
import dev.staygone.engine.RunReport;
import dev.staygone.work.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * An export of short pages in 25 folders, loaded into a SQLite ledger and a Lucene index unless the
 * settings name others.
 */
final class MirroredExport implements AutoCloseable {
  static final String SOURCE = "wiki";
  static final String SECRET = "benchmark-0123456789";
  static final int FOLDERS = 25;

  final Installation installation;
  private final Path folder;
  private final int rows;

  MirroredExport(Path folder, int rows, String... settings) {
    this.folder = folder;
    this.rows = rows;
    export(page -> true);
    try {
      Path file =
          Files.writeString(
              folder.resolve("staygone.yaml"),
              "sources: {%s: {type: file, path: all.csv, id: id, text: body}}\ntokens: {bench: {secret: %s, role: operator}}\n%s"
                  .formatted(SOURCE, SECRET, String.join("\n", settings)));
      Clock clock = Clock.systemUTC();
      installation =
          Installation.open(Config.read(file, Map.of(), clock), clock, Progress.NONE, advice -> {});
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (operations().sources().sync(null).worst() != RunReport.Status.OK || live() != rows) {
      throw new IllegalStateException("the export did not load");
    }
  }

  static String id(int page) {
    return "space" + page % FOLDERS + "/page" + page;
  }

  /** A word that only this page has. */
  static String word(int page) {
    return "topic" + page;
  }

  void export(IntPredicate kept) {
    try (Writer out = Files.newBufferedWriter(folder.resolve("all.csv"))) {
      out.write("id,body\n");
      for (int page = 0; page < rows; page++) {
        if (kept.test(page)) {
          out.write(
              id(page)
                  + ","
                  + word(page)
                  + " The order was paid by card and sent to a store in town with its invoice.\n");
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  AppOperations operations() {
    return installation.inlineOperations();
  }

  Engine engine() {
    return installation.engine();
  }

  long live() {
    return requireNonNull(operations().status().current().sources().get(SOURCE)).live();
  }

  @Override
  public void close() {
    installation.close();
  }
}
