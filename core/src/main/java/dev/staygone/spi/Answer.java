package dev.staygone.spi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a source says when asked about one ID. */
public sealed interface Answer {
  Answer GONE = new Gone();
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

  /** Positive evidence only: a 404, the source's trashed flag, or outside the configured scope. */
  record Gone() implements Answer {}

  /** This one record may no longer be read. */
  record Denied() implements Answer {}

  /**
   * Anything else. It never deletes.
   *
   * @param reason a short phrase such as "HTTP 503", with no ID, secret or content
   */
  record Unknown(String reason) implements Answer {}
}
