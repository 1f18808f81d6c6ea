package dev.staygone.spi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a source says when asked about one ID. */
public sealed interface Answer {
  Answer GONE = new Gone(Why.NOT_FOUND);
  Answer TRASHED = new Gone(Why.TRASHED);
  Answer EXCLUDED = new Gone(Why.EXCLUDED);
  Answer DENIED = new Denied();

  /**
   * The record exists.
   *
   * @param version the source's own version, spelt as its listing spells it, or null
   * @param containers the IDs of all folders above it, where a {@link Feed} may name those alone
   */
  record Present(
      Picture picture, Readers readers, @Nullable String version, List<String> containers)
      implements Answer {
    public Present(Picture picture, Readers readers, @Nullable String version) {
      this(picture, readers, version, List.of());
    }
  }

  /** There is positive evidence that the record is not to be mirrored. */
  record Gone(Why why) implements Answer {}

  /** The evidence behind a {@link Gone}. */
  enum Why {
    /** The source has no such record, as with a 404. */
    NOT_FOUND,
    /** The source has it, and marks it as trashed, archived or deleted. */
    TRASHED,
    /**
     * It may exist, but our own filters leave it out, or the source spells no ID this way. In
     * someone else's store it is no ghost.
     */
    EXCLUDED
  }

  /** This one record may no longer be read. */
  record Denied() implements Answer {}

  /**
   * Anything else. It never deletes.
   *
   * @param reason a short phrase such as "HTTP 503", with no ID, secret or content
   */
  record Unknown(String reason) implements Answer {}
}
