package dev.staygone.content;

import java.io.IOException;
import java.io.InputStream;

/** Measures one document's compressed parts by unpacking them, since a stated size can lie. */
final class UnpackedSize {
  private final byte[] buffer = new byte[1 << 16];
  private long total;

  void count(InputStream part) throws IOException {
    for (int count = part.read(buffer); count >= 0; count = part.read(buffer)) {
      total += count;
      if (total > (long) DocumentLimits.UNPACKED_MB << 20) {
        throw new UnreadableDocument(UnreadableReason.UNPACKS_TOO_LARGE);
      }
    }
  }
}
