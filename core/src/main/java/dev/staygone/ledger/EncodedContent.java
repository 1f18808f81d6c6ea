package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;

/** A record's content as the ledger stores it. The digest covers the bytes and the readers. */
@SuppressWarnings("ArrayRecordComponent") // Bodies are large, and only digests are compared.
public record EncodedContent(byte[] bytes, Readers readers, Hash digest) {
  public RecordContent decode() {
    return ContentCodec.decode(bytes);
  }
}
