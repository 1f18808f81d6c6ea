package dev.staygone.langchain4j;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.staygone.fixtures.TestPostgres;
import dev.staygone.langchain4j.internal.StoreSinkType;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.testkit.SinkContract;
import dev.staygone.testkit.SinkFixture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

class StoreSinkContractTest extends SinkContract {
  @Override
  protected SinkFixture newStore() {
    return new Store(TestPostgres.create());
  }

  private record Store(TestPostgres database) implements SinkFixture {
    @Override
    public Sink open() {
      Map<String, ?> values = Map.of("store", "pg", "options", Map.of("url", database.url()));
      return new StoreSinkType()
          .open(
              "store",
              Settings.of("sinks.store", values, Path.of("")),
              new ConnectorContext(Path.of("unused"), Clock.systemUTC(), SPACE));
    }

    @Override
    public boolean keepsFields() {
      return true;
    }

    @Override
    public boolean keepsFence() {
      return false;
    }

    @Override
    public boolean keepsMark() {
      return false;
    }

    @Override
    public List<String> chunks(Hash key) {
      return column("text", key);
    }

    @Override
    public List<float[]> vectors(Hash key) {
      List<float[]> vectors = new ArrayList<>();
      for (String text : column("embedding", key)) {
        try {
          vectors.add(new ObjectMapper().readValue(text, float[].class));
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
      return vectors;
    }

    private List<String> column(String name, Hash key) {
      return PgProvider.column(
          database,
          "select %s from handbook where metadata->>'record_key' = '%s' order by (metadata->>'index')::int"
              .formatted(name, key));
    }

    @Override
    public List<String> values() {
      return PgProvider.column(
          database,
          "select text from handbook union all select value from handbook, json_each_text(metadata)");
    }

    @Override
    public void lose() {
      database.execute("truncate handbook");
    }

    @Override
    public void close() {
      database.close();
    }
  }
}
