package dev.staygone.sources.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Readers;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A record's version. It depends on the record's values, not on the export's formatting. */
final class ContentHash {
  private final MessageDigest digest;

  private ContentHash() {
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  static String of(String title, String text, Readers readers, Map<String, String> fields) {
    ContentHash hash = new ContentHash();
    hash.add(title);
    hash.add(text);
    List<String> principals = readers.principals();
    hash.add(principals == null ? -1 : principals.size());
    if (principals != null) {
      principals.forEach(hash::add);
    }
    for (Map.Entry<String, String> field : new TreeMap<>(fields).entrySet()) {
      hash.add(field.getKey());
      hash.add(field.getValue());
    }
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(Arrays.copyOf(hash.digest.digest(), 16));
  }

  /** The length prefix distinguishes "ab", "c" from "a", "bc". */
  private void add(String part) {
    byte[] bytes = part.getBytes(UTF_8);
    add(bytes.length);
    digest.update(bytes);
  }

  private void add(int number) {
    digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(number).array());
  }
}
