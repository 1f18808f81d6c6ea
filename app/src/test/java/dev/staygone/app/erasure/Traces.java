package dev.staygone.app.erasure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.FieldInfo;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.Terms;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.NIOFSDirectory;
import org.apache.lucene.util.BytesRef;

/** Looks for a word as someone with the disk would, with none of the product's code. */
public final class Traces {
  private Traces() {}

  /** The files that have it, and the indexes that have it compressed or in a deleted row. */
  public static Set<String> inFiles(Path folder, String word) throws IOException {
    Set<String> found = new TreeSet<>();
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        if (has(Files.readAllBytes(file), word)
            || (file.endsWith("staygone-index") && indexHas(file.getParent(), word))) {
          found.add(folder.relativize(file).toString());
        }
      }
    }
    return found;
  }

  public static Set<String> inTables(Connection database, String word) throws SQLException {
    Set<String> found = new TreeSet<>();
    for (String table : tables(database)) {
      try (Statement query = database.createStatement();
          ResultSet rows = query.executeQuery("select * from " + table)) {
        while (rows.next()) {
          for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
            Object cell = rows.getObject(column);
            if (has(
                cell instanceof byte[] bytes ? bytes : String.valueOf(cell).getBytes(UTF_8),
                word)) {
              found.add(table);
            }
          }
        }
      }
    }
    return found;
  }

  static Set<String> tables(Connection database) throws SQLException {
    Set<String> names = new TreeSet<>();
    try (ResultSet tables =
        database.getMetaData().getTables(null, null, "%", new String[] {"TABLE"})) {
      while (tables.next()) {
        names.add(tables.getString("TABLE_NAME"));
      }
    }
    return names;
  }

  private static boolean has(byte[] bytes, String word) {
    return new String(bytes, StandardCharsets.ISO_8859_1).contains(word);
  }

  private static boolean indexHas(Path folder, String word) throws IOException {
    try (Directory directory = new NIOFSDirectory(folder);
        DirectoryReader reader = DirectoryReader.open(directory)) {
      for (LeafReaderContext leaf : reader.leaves()) {
        if (segmentHas(leaf.reader(), word)) {
          return true;
        }
      }
      return false;
    }
  }

  private static boolean segmentHas(LeafReader segment, String word) throws IOException {
    for (int row = 0; row < segment.maxDoc(); row++) {
      if (segment.storedFields().document(row).toString().contains(word)) {
        return true;
      }
    }
    for (FieldInfo field : segment.getFieldInfos()) {
      if (Terms.getTerms(segment, field.name).iterator().seekExact(new BytesRef(word))) {
        return true;
      }
    }
    return false;
  }
}
