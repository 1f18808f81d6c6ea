package dev.staygone.app;

import dev.staygone.fixtures.stores.TestBucket;
import dev.staygone.testkit.SourceFixture;
import java.io.IOException;
import java.util.Map;

class S3SourceTest extends MirrorContract {
  private TestBucket bucket;

  @Override
  protected SourceFixture open() throws IOException {
    bucket = new TestBucket();
    return bucket;
  }

  @Override
  protected String config() {
    return bucket.sourceYaml(Map.of());
  }
}
