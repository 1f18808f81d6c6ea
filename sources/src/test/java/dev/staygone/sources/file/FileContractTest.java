package dev.staygone.sources.file;

import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.testkit.SourceContract;
import dev.staygone.testkit.SourceFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;

class FileContractTest extends SourceContract {
  @TempDir Path home;

  @Override
  protected SourceFixture open() throws IOException {
    Path export = Files.writeString(home.resolve("all.csv"), "id,body\n");
    Map<String, String> rows = new LinkedHashMap<>();
    Source source =
        new FileType()
            .open(
                Settings.of(
                    "sources.export", Map.of("path", "all.csv", "id", "id", "text", "body"), home),
                new ConnectorContext(home.resolve(".staygone"), Clock.systemUTC()));
    return new SourceFixture() {
      @Override
      public Source source() {
        return source;
      }

      @Override
      public void put(String id, String text) throws IOException {
        rows.put(id, text);
        write();
      }

      @Override
      public void remove(String id) throws IOException {
        rows.remove(id);
        write();
      }

      @Override
      public void reachable(boolean reachable) throws IOException {
        Path away = home.resolve("away");
        Files.move(reachable ? away : export, reachable ? export : away);
      }

      @Override
      public Set<Capability> capabilities() {
        return Set.of(Capability.LISTED_VERSIONS, Capability.BULK_READ);
      }

      private void write() throws IOException {
        StringBuilder csv = new StringBuilder("id,body\n");
        rows.forEach(
            (id, text) -> csv.append("\"" + id.replace("\"", "\"\"") + "\"," + text + "\n"));
        Files.writeString(export, csv);
      }
    };
  }
}
