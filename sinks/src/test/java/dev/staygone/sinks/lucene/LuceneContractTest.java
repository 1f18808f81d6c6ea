package dev.staygone.sinks.lucene;

import dev.staygone.sinks.DeliveredSinkContract;
import dev.staygone.testkit.SinkFixture;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class LuceneContractTest extends DeliveredSinkContract {
  @TempDir Path folder;

  @Override
  protected SinkFixture newStore() {
    return new LuceneStore(folder.resolve("index"));
  }
}
