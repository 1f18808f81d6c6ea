package dev.staygone.sinks.sql;

import dev.staygone.sinks.DeliveredSinkContract;
import dev.staygone.testkit.ForeignFixture;
import dev.staygone.testkit.ForeignStoreContract;
import dev.staygone.testkit.SinkFixture;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

class SqlContractsTest {
  @TempDir Path folder;

  @Nested
  class Sqlite extends DeliveredSinkContract {
    @Override
    protected SinkFixture newStore() {
      return new MirrorStore(Db.sqlite(folder), null);
    }
  }

  @Nested
  class Postgres extends DeliveredSinkContract {
    @Override
    protected SinkFixture newStore() {
      return new MirrorStore(Db.postgres(), null);
    }
  }

  @Nested
  class Pgvector extends DeliveredSinkContract {
    @Override
    protected SinkFixture newStore() {
      return new MirrorStore(Db.postgres(), SinkFixture.SPACE);
    }
  }

  @Nested
  class TheirSqliteColumn extends ForeignStoreContract {
    @Override
    protected ForeignFixture newStore() {
      return TheirTable.create(Db.sqlite(folder), false);
    }
  }

  @Nested
  class TheirSqliteJson extends ForeignStoreContract {
    @Override
    protected ForeignFixture newStore() {
      return TheirTable.create(Db.sqlite(folder), true);
    }
  }

  @Nested
  class TheirPostgresColumn extends ForeignStoreContract {
    @Override
    protected ForeignFixture newStore() {
      return TheirTable.create(Db.postgres(), false);
    }
  }

  @Nested
  class TheirPostgresJson extends ForeignStoreContract {
    @Override
    protected ForeignFixture newStore() {
      return TheirTable.create(Db.postgres(), true);
    }
  }
}
