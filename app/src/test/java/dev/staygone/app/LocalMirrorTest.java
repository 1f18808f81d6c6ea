package dev.staygone.app;

import dev.staygone.spi.Source;
import dev.staygone.testkit.SourceFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Nested;

class LocalMirrorTest {
  @Nested
  class Folder extends Local {
    @Override
    protected String config() {
      return "{type: folder, path: data, include: \"*\"}";
    }

    @Override
    void write(Map<String, String> records, String id) throws IOException {
      if (records.containsKey(id)) {
        home.write("data/" + id, records.get(id));
      } else {
        Files.delete(home.folder.resolve("data/" + id));
      }
    }
  }

  @Nested
  class Export extends Local {
    @Override
    protected String config() {
      return "{type: file, path: data/all.csv, id: id, text: body, recreate: trusted}";
    }

    @Override
    void write(Map<String, String> records, String id) {
      home.write(
          "data/all.csv",
          records.entrySet().stream()
              .map(row -> row.getKey() + "," + row.getValue() + "\n")
              .collect(Collectors.joining("", "id,body\n", "")));
    }
  }

  abstract static class Local extends MirrorContract {
    /** Brings the folder {@code data} up to date after a change to this ID. */
    abstract void write(Map<String, String> records, String id) throws IOException;

    @Override
    protected SourceFixture open() {
      Map<String, String> records = new TreeMap<>();
      return new SourceFixture() {
        @Override
        public Source source() {
          throw new AssertionError("The commands open their own.");
        }

        @Override
        public void put(String id, String text) throws IOException {
          records.put(id, text);
          write(records, id);
        }

        @Override
        public void remove(String id) throws IOException {
          records.remove(id);
          write(records, id);
        }

        @Override
        public void reachable(boolean reachable) throws IOException {
          Files.move(
              home.folder.resolve(reachable ? "away" : "data"),
              home.folder.resolve(reachable ? "data" : "away"));
        }

        @Override
        public Set<Capability> capabilities() {
          return Set.of();
        }
      };
    }
  }
}
