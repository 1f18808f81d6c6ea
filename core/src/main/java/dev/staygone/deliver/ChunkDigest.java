package dev.staygone.deliver;

import dev.staygone.spi.Readers;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A 64-bit digest of a text, for comparing what a store has with what it was sent. */
final class ChunkDigest {
  /** For something that a store does not keep. */
  static final long UNKNOWN = 0;

  private static final long PRIME = 0x100000001b3L;

  private ChunkDigest() {}

  static long of(@Nullable String text) {
    if (text == null) {
      return UNKNOWN;
    }
    long digest = 0xcbf29ce484222325L;
    for (int i = 0; i < text.length(); ) {
      int point = text.codePointAt(i);
      i += Character.charCount(point);
      digest = Long.rotateLeft((digest ^ (isReplaced(point) ? '?' : point)) * PRIME, 5);
    }
    return digest == UNKNOWN ? 1 : digest;
  }

  /** Stores put one of two substitutes for a NUL or half a surrogate pair. */
  private static boolean isReplaced(int point) {
    return point == 0
        || point == 0xFFFD
        || (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE);
  }

  static long of(@Nullable Map<String, String> fields) {
    if (fields == null) {
      return UNKNOWN;
    }
    long digest = 1;
    for (Map.Entry<String, String> field : fields.entrySet()) {
      digest += of(field.getKey().length() + ":" + field.getKey() + field.getValue());
    }
    return digest;
  }

  /** PostgreSQL leaves out a name with a NUL. */
  static long of(@Nullable Readers readers) {
    if (readers == null) {
      return UNKNOWN;
    }
    List<String> principals = readers.principals();
    return principals == null
        ? -1
        : 1
            + principals.stream()
                .filter(name -> name.indexOf(0) < 0)
                .mapToLong(ChunkDigest::of)
                .distinct()
                .sum();
  }
}
