package dev.staygone.bench;

import dev.staygone.storage.LocalFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.SplittableRandom;

/** An export of nothing but IDs, mirrored with no sink. Deletions take the first of them. */
final class IdExport {
  final Path folder;
  final int rows;
  final Product.Ended load;
  private int deleted;

  IdExport(Path folder, int rows) {
    this.folder = LocalFiles.folder(folder);
    this.rows = rows;
    configure("{type: file, path: all.csv}");
    delete(0);
    load = Product.run(folder, "sync");
    require(load.exit() == 0 && load.report().path("applied").asInt() == rows, load);
  }

  /** 24 hexadecimal digits in no order. */
  static String id(int number) {
    return HexFormat.of().toHexDigits(new SplittableRandom(number).nextLong())
        + HexFormat.of().toHexDigits(number);
  }

  static int numberOf(String id) {
    return HexFormat.fromHexDigits(id, id.length() - 8, id.length());
  }

  static void require(boolean done, Object result) {
    if (!done) {
      throw new IllegalStateException("a step did not do its work: " + result);
    }
  }

  void configure(String source) {
    LocalFiles.writePrivately(
        folder.resolve("staygone.yaml"), "sources: {wiki: " + source + "}\nsinks: {}\n");
  }

  Path file() {
    return folder.resolve("all.csv");
  }

  int deleted() {
    return deleted;
  }

  /** Deletes 0.1%, and times the whole command that finds out. */
  Product.Ended reconcile() {
    delete(rows / 1000);
    Product.Ended pass = Product.run(folder, "reconcile");
    require(pass.exit() == 0 && pass.report().path("deleted").asInt() == rows / 1000, pass);
    return pass;
  }

  private void delete(int more) {
    deleted += more;
    try (Writer out = Files.newBufferedWriter(file())) {
      out.write("id\n");
      for (int number = deleted; number < rows; number++) {
        out.write(id(number) + "\n");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
