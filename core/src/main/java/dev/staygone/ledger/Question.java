package dev.staygone.ledger;

import dev.staygone.spi.Hash;

/**
 * An ID to ask a source about.
 *
 * @param named the version that a listing or an event gave for it
 * @param bucket where the record belongs if it exists, or {@link Bucket#WHOLE} to leave it be
 */
public record Question(Hash key, String id, Version named, int bucket) {
  public Question(Hash key, String id, Version named) {
    this(key, id, named, Bucket.WHOLE);
  }

  public static Question about(LedgerRecord record) {
    return new Question(record.key(), record.id(), Version.NONE);
  }
}
