package dev.staygone.spi;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A place that can hold a record's content or ID, and so must take part in its erasure. */
public interface ErasableCopy {
  /** The {@code notVerified} text for a store whose files were rewritten. */
  String FREED_BLOCKS = "Disk blocks that the file system has freed.";

  /**
   * Removes what is left of these records, down to the bytes as far as the store allows. A sink has
   * acknowledged their removal by then, and gets no delivery meanwhile. It is safe to repeat.
   *
   * @throws Problem for an outage
   */
  void erase(Set<Hash> keys);

  /**
   * Whether a sink's deliveries may go on during {@link #erase}, once those in flight have ended.
   */
  default boolean erasesBesideDeliveries() {
    return false;
  }

  /**
   * Gets rid of the bytes of purged records, where the store is a local file. It gets no delivery
   * meanwhile.
   *
   * @return false if a reader keeps some of them for now
   * @throws Problem for an outage
   */
  default boolean scrub() {
    return true;
  }

  /**
   * Reads the store back.
   *
   * @throws Problem for an outage
   */
  ReadBack verify(Set<Hash> keys);

  /**
   * What was found, in sentences for a receipt. They hold no ID, content, address or secret.
   *
   * @param clean whether nothing of the records could be read
   * @param verified exactly what was checked or, if it is not clean, what remains
   * @param notVerified where the bytes may remain, and were not looked for
   * @param walPosition up to which PostgreSQL's archives and replicas may still hold the records
   */
  record ReadBack(
      boolean clean,
      Check checked,
      String verified,
      String notVerified,
      @Nullable String walPosition) {
    public static ReadBack pending(String whatRemains) {
      return new ReadBack(false, Check.NONE, whatRemains, "", null);
    }

    public static ReadBack clean(Check checked, String verified, String notVerified) {
      return new ReadBack(true, checked, verified, notVerified, null);
    }

    /** The same, with what was checked before it. */
    public ReadBack after(String earlier) {
      return clean
          ? new ReadBack(true, checked, earlier + " " + verified, notVerified, walPosition)
          : this;
    }
  }

  /** How a copy was checked, from the strongest way to the weakest. */
  enum Check {
    /**
     * Its files were read, or were written anew from rows among which a query finds none of the
     * records.
     */
    BYTES,
    /** The store was asked, and gave none of the records. Its files may still hold them. */
    QUERY,
    /** It was not read back, and rests on an operator's statement. */
    WORD,
    NONE
  }
}
