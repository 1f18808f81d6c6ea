package dev.staygone.ledger;

import dev.staygone.storage.sql.SqlReader;

/** Reads the tables that belong to no one source, within one transaction. */
public interface SharedRead {
  /** For a feature's own tables. */
  SqlReader sql();

  default SourceCatalog catalog() {
    return new SourceCatalog(sql());
  }

  default StoreRegistry stores() {
    return new StoreRegistry(sql());
  }

  default ErasureLog erasures() {
    return new ErasureLog(sql());
  }
}
