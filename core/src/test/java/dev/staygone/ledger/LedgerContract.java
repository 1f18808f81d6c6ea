package dev.staygone.ledger;

import static java.util.Objects.requireNonNull;

import dev.staygone.fixtures.TestLedger;
import java.nio.file.Path;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What every ledger must do. Extend it once for each database. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(120)
public abstract class LedgerContract {
  private @Nullable SharedLedger shared;

  /** Returns an empty place, whose files go in this folder. */
  protected abstract TestLedger create(Path folder);

  @BeforeAll
  void open(@TempDir Path folder) {
    shared = new SharedLedger(create(folder), folder);
  }

  @AfterAll
  void close() {
    if (shared != null) {
      shared.close();
    }
  }

  private SharedLedger rig() {
    return requireNonNull(shared);
  }

  @Nested
  class GateTable extends GateTableCases {
    GateTable() {
      super(rig());
    }
  }

  @Nested
  class PulledRules extends PulledRuleCases {
    PulledRules() {
      super(rig());
    }
  }

  @Nested
  class Holding extends HoldCases {
    Holding() {
      super(rig());
    }
  }

  @Nested
  class Stopping extends StopCases {
    Stopping() {
      super(rig());
    }
  }

  @Nested
  class Parents extends ParentCases {
    Parents() {
      super(rig());
    }
  }

  @Nested
  class Lifecycle extends LifecycleCases {
    Lifecycle() {
      super(rig());
    }
  }

  @Nested
  class RemovingWitnesses extends WitnessRemovalCases {
    RemovingWitnesses() {
      super(rig());
    }
  }

  @Nested
  class Caching extends CacheCases {
    Caching() {
      super(rig());
    }
  }

  @Nested
  class Storage extends StorageCases {
    Storage() {
      super(rig());
    }
  }

  @Nested
  class Bookkeeping extends BookkeepingCases {
    Bookkeeping() {
      super(rig());
    }
  }

  @Nested
  class Races extends RaceCases {
    Races() {
      super(rig());
    }
  }

  @Nested
  class Library extends LibraryCases {
    Library() throws SQLException {
      super(rig());
    }
  }

  @Nested
  class Opening extends OpeningCases {
    Opening() {
      super(LedgerContract.this::create);
    }
  }
}
