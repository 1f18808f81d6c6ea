package dev.staygone.sinks.chroma;

import dev.staygone.sinks.DeliveredSinkContract;
import dev.staygone.testkit.SinkFixture;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

class ChromaContractTest extends DeliveredSinkContract {
  @AutoClose private static OwnServer server;

  @BeforeAll
  static void startServer(@TempDir Path scratch) throws IOException {
    server = new OwnServer(scratch);
  }

  @Override
  protected SinkFixture newStore() {
    return ChromaFixture.on(server);
  }
}
