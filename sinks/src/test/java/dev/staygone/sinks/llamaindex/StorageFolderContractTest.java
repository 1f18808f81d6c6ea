package dev.staygone.sinks.llamaindex;

import dev.staygone.testkit.ForeignFixture;
import dev.staygone.testkit.ForeignStoreContract;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class StorageFolderContractTest extends ForeignStoreContract {
  @TempDir Path folder;

  @Override
  protected ForeignFixture newStore() {
    return new TestStorage(folder);
  }
}
