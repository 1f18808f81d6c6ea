package com.example.zip;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import dev.staygone.testkit.SourceContract;
import dev.staygone.testkit.SourceFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.io.TempDir;

class ZipSourceTest extends SourceContract {
  @TempDir Path folder;

  @Override
  protected SourceFixture open() throws IOException {
    SourceType type = new ZipType();
    Settings settings =
        Settings.of("sources.wiki", Map.of("path", "export.zip"), folder).checked(type.options());
    Source source = type.open(settings, new ConnectorContext(folder, Clock.systemUTC()));
    Archive archive = new Archive(source, folder.resolve("export.zip"), new TreeMap<>());
    archive.write();
    return archive;
  }

  private record Archive(Source source, Path file, Map<String, String> texts)
      implements SourceFixture {
    @Override
    public void put(String id, String text) throws IOException {
      texts.put(id, text);
      write();
    }

    @Override
    public void remove(String id) throws IOException {
      texts.remove(id);
      write();
    }

    @Override
    public void reachable(boolean reachable) throws IOException {
      if (reachable) {
        write();
      } else {
        Files.delete(file);
      }
    }

    @Override
    public Set<Capability> capabilities() {
      return Set.of(Capability.LISTED_VERSIONS);
    }

    void write() throws IOException {
      try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
        for (Map.Entry<String, String> text : texts.entrySet()) {
          zip.putNextEntry(new ZipEntry(text.getKey()));
          zip.write(text.getValue().getBytes(UTF_8));
        }
      }
    }
  }
}
