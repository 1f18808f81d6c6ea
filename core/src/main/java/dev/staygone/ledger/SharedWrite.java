package dev.staygone.ledger;

import dev.staygone.storage.sql.SqlWriter;

/** Changes the tables that belong to no one source, within one transaction. */
public interface SharedWrite extends SharedRead {
  @Override
  SqlWriter sql();

  @Override
  default SourceCatalog.Writer catalog() {
    return new SourceCatalog.Writer(sql());
  }

  @Override
  default StoreRegistry.Writer stores() {
    return new StoreRegistry.Writer(sql());
  }

  @Override
  default ErasureLog.Writer erasures() {
    return new ErasureLog.Writer(sql());
  }
}
