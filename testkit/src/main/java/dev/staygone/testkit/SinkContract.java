package dev.staygone.testkit;

import dev.staygone.spi.Sink;
import org.junit.jupiter.api.Nested;

/** What every {@link Sink} must do. A sink's test extends this and supplies the store. */
public abstract class SinkContract {
  /** Returns a store that does not exist yet. It is called once for each test. */
  protected abstract SinkFixture newStore();

  @Nested
  class Writing extends SinkWriteCases {
    Writing() {
      super(SinkContract.this::newStore);
    }
  }

  @Nested
  class Fields extends SinkFieldCases {
    Fields() {
      super(SinkContract.this::newStore);
    }
  }

  @Nested
  class Repeating extends SinkRepeatCases {
    Repeating() {
      super(SinkContract.this::newStore);
    }
  }

  @Nested
  class Fencing extends SinkFenceCases {
    Fencing() {
      super(SinkContract.this::newStore);
    }
  }

  @Nested
  class Claiming extends SinkClaimCases {
    Claiming() {
      super(SinkContract.this::newStore);
    }
  }

  @Nested
  class Marking extends SinkMarkCases {
    Marking() {
      super(SinkContract.this::newStore);
    }
  }

  @Nested
  class Inventory extends SinkInventoryCases {
    Inventory() {
      super(SinkContract.this::newStore);
    }
  }
}
