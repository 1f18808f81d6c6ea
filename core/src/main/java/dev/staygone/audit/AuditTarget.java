package dev.staygone.audit;

import dev.staygone.audit.tables.ForeignStores;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.SourceVersion;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Hash;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The source and the foreign store that one audit compares.
 *
 * @param store null for a store that is in no config
 * @param savedRowsIn opens the ledger for removed rows, if that is not the source's own
 * @param unattended whether the engine is cleaning an adopted store by itself
 */
record AuditTarget(
    RegisteredSource source,
    String name,
    ForeignSink sink,
    ForeignStores.@Nullable Entry store,
    @Nullable Supplier<Ledger> savedRowsIn,
    boolean unattended) {
  SourceLedger ledger() {
    return source.ledger();
  }

  boolean hasText() {
    return sink.store().rows().isPresent();
  }

  /** Takes a row that has a usable ID. */
  FetchRequest recordOf(Hash key, ForeignStore.Row row) {
    return new FetchRequest(key, sink.idOf(row.id()).orElseThrow(), SourceVersion.NONE);
  }

  String command() {
    return "staygone audit %s --sink %s".formatted(source.name(), name);
  }
}
