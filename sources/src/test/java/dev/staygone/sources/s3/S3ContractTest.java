package dev.staygone.sources.s3;

import dev.staygone.testkit.SourceContract;
import dev.staygone.testkit.SourceFixture;
import dev.staygone.testkit.stores.TestBucket;
import java.io.IOException;

class S3ContractTest extends SourceContract {
  @Override
  protected SourceFixture open() throws IOException {
    return new TestBucket();
  }
}
