package dev.staygone.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Body;
import dev.staygone.spi.Hash;
import dev.staygone.spi.VectorSpace;
import dev.staygone.storage.SipHash;

/**
 * Computes the keys of one source's cache entries. The hashes are keyed, so they cannot confirm a
 * guess at content, and two sources never share an entry.
 */
public final class CacheKeys {
  private final SipHash blobs;
  private final SipHash texts;
  private final SipHash vectors;

  CacheKeys(Ledger ledger, String source) {
    blobs = ledger.hasher("blob/" + source);
    texts = ledger.hasher("text/" + source);
    vectors = ledger.hasher("vector/" + source);
  }

  Hash blob(Body.Document document) {
    return blobs.hash(document.bytes());
  }

  /**
   * The extension is part of the key, since it decides how the same bytes are parsed.
   *
   * @param method names everything else that the chunks depend on
   */
  public Hash text(Body.Document document, String method) {
    return text(document, "\0", method);
  }

  /** The key of the chunks that 0.1.0 made. */
  public Hash oldText(Body.Document document) {
    return text(document, "", "");
  }

  private Hash text(Body.Document document, String separator, String method) {
    String name = document.name();
    String extension = name.substring(name.lastIndexOf('.') + 1);
    return texts.hash((blob(document) + extension + separator + method).getBytes(UTF_8));
  }

  public Hash vector(VectorSpace space, String text) {
    return vectors.hash((space.name() + "\0" + text).getBytes(UTF_8));
  }
}
