package dev.staygone.ledger;

/** The tables that belong to no one source, within one transaction. */
public final class SharedTables {
  final Sql sql;

  SharedTables(Sql sql) {
    this.sql = sql;
  }

  public Catalog catalog() {
    return new Catalog(sql);
  }

  public Stores stores() {
    return new Stores(sql);
  }

  public ForeignStores foreignStores() {
    return new ForeignStores(sql);
  }

  public Alerts alerts() {
    return new Alerts(sql);
  }

  public ErasureLog erasures() {
    return new ErasureLog(sql);
  }
}
