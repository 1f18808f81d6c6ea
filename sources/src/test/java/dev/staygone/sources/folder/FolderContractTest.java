package dev.staygone.sources.folder;

import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.testkit.SourceContract;
import dev.staygone.testkit.SourceFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;

class FolderContractTest extends SourceContract {
  @TempDir Path home;

  @Override
  protected SourceFixture open() throws IOException {
    Path docs = Files.createDirectory(home.resolve("docs"));
    Source source =
        new FolderType()
            .open(
                Settings.of("sources.docs", Map.of("path", "docs", "include", "*"), home),
                new ConnectorContext(home.resolve(".staygone"), Clock.systemUTC()));
    return new SourceFixture() {
      @Override
      public Source source() {
        return source;
      }

      @Override
      public void put(String id, String text) throws IOException {
        Files.createDirectories(docs.resolve(id).getParent());
        Files.writeString(docs.resolve(id), text);
      }

      @Override
      public void remove(String id) throws IOException {
        Files.delete(docs.resolve(id));
      }

      @Override
      public void reachable(boolean reachable) throws IOException {
        Path away = home.resolve("away");
        Files.move(reachable ? away : docs, reachable ? docs : away);
      }

      @Override
      public Set<Capability> capabilities() {
        return Set.of(Capability.LISTED_VERSIONS);
      }

      @Override
      public boolean keepsCasesApart() {
        return !Files.exists(home.resolve("DOCS"));
      }
    };
  }
}
