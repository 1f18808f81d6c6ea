package dev.staygone.sinks.lucene;

import dev.staygone.testkit.SinkContract;
import dev.staygone.testkit.SinkFixture;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class LuceneContractTest extends SinkContract {
  @TempDir Path folder;

  @Override
  protected SinkFixture newStore() {
    return new LuceneStore(folder.resolve("index"));
  }
}
