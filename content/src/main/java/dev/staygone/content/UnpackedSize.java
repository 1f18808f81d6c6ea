package dev.staygone.content;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Measures one document's compressed parts by unpacking them, since a stated size can lie. */
final class UnpackedSize {
  private long total;
  private int parts;

  void count(InputStream part) throws IOException {
    copy(part, OutputStream.nullOutputStream());
  }

  byte[] read(InputStream part) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    copy(part, bytes);
    return bytes.toByteArray();
  }

  void countPart() {
    if (++parts > DocumentLimits.PARTS) {
      throw new UnreadableDocument(UnreadableReason.TOO_MANY_PARTS);
    }
  }

  private void copy(InputStream part, OutputStream target) throws IOException {
    byte[] buffer = new byte[8192];
    for (int count = part.read(buffer); count >= 0; count = part.read(buffer)) {
      total += count;
      if (total > (long) DocumentLimits.UNPACKED_MB << 20) {
        throw new UnreadableDocument(UnreadableReason.UNPACKS_TOO_LARGE);
      }
      target.write(buffer, 0, count);
    }
  }
}
