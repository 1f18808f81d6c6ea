package dev.staygone.bench;

import dev.staygone.sinks.sql.PgvectorSinkType;
import dev.staygone.sinks.sql.TableSinkType;
import dev.staygone.spi.SinkType;
import java.nio.file.Path;
import java.util.List;

/** What a sink can write to. Those that need a server are left out where it is not there. */
enum SinkStore {
  LUCENE,
  SQLITE,
  POSTGRESQL,
  PGVECTOR,
  OPENSEARCH,
  KAFKA;

  static List<SinkStore> available(Setup setup) {
    return setup.sinks().stream().filter(store -> store.isAvailable(setup)).toList();
  }

  private boolean isAvailable(Setup setup) {
    return switch (this) {
      case LUCENE, SQLITE -> true;
      case POSTGRESQL, PGVECTOR -> setup.stores().contains(Setup.Store.POSTGRESQL);
      case OPENSEARCH, KAFKA -> System.getenv("STAYGONE_TEST_" + name()) != null;
    };
  }

  Target create(Path folder) {
    return switch (this) {
      case LUCENE -> new LuceneTarget(folder);
      case SQLITE -> table(new TableSinkType(), Setup.Store.SQLITE, folder);
      case POSTGRESQL -> table(new TableSinkType(), Setup.Store.POSTGRESQL, folder);
      case PGVECTOR -> table(new PgvectorSinkType(), Setup.Store.POSTGRESQL, folder);
      case OPENSEARCH -> new OpenSearchTarget();
      case KAFKA -> new KafkaTarget();
    };
  }

  private static Target table(SinkType type, Setup.Store kind, Path folder) {
    return new TableTarget(type, kind, kind.create(folder));
  }
}
