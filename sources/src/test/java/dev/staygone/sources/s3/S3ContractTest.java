package dev.staygone.sources.s3;

import dev.staygone.fixtures.stores.TestBucket;
import dev.staygone.testkit.SourceContract;
import dev.staygone.testkit.SourceFixture;
import java.io.IOException;

class S3ContractTest extends SourceContract {
  @Override
  protected SourceFixture open() throws IOException {
    return new TestBucket();
  }
}
