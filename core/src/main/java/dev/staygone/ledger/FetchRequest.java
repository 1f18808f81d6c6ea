package dev.staygone.ledger;

import dev.staygone.spi.Hash;

/**
 * A record to fetch from its source.
 *
 * @param listedVersion the version that a listing or an event gave for it
 * @param bucket where the record belongs if it exists, or {@link LedgerRecord#NO_BUCKET} to leave
 *     it where it is
 */
public record FetchRequest(Hash key, String id, SourceVersion listedVersion, int bucket) {
  public FetchRequest(Hash key, String id, SourceVersion named) {
    this(key, id, named, LedgerRecord.NO_BUCKET);
  }

  public static FetchRequest about(LedgerRecord record) {
    return new FetchRequest(record.key(), record.id(), SourceVersion.NONE);
  }
}
