package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Picture;
import dev.staygone.spi.Readers;

/** A picture as the ledger stores it. The digest covers the body and the readers. */
@SuppressWarnings("ArrayRecordComponent") // Bodies are large, and only digests are compared.
public record Sealed(byte[] body, Readers readers, Hash digest) {
  public Picture picture() {
    return PictureCodec.decode(body);
  }
}
