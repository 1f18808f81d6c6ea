package dev.staygone.simulator.operations;

import dev.staygone.spi.Readers;
import dev.staygone.spi.internal.EnumNames;

/**
 * One state of a record at its source.
 *
 * @param edition rises with each change of the text
 * @param version what the source calls it, which some changes do not move
 */
record SourceRecord(String id, int edition, int version, Readers readers, Presence presence) {
  enum Presence {
    PRESENT,
    /** Gone, though a listing may still show it. */
    TRASHED,
    GONE
  }

  static SourceRecord first(String id, Readers readers) {
    return new SourceRecord(id, 1, 1, readers, Presence.PRESENT);
  }

  boolean isPresent() {
    return presence == Presence.PRESENT;
  }

  SourceRecord edited() {
    return new SourceRecord(id, edition + 1, version + 1, readers, presence);
  }

  SourceRecord with(Readers other) {
    return new SourceRecord(id, edition, version, other, presence);
  }

  SourceRecord with(Presence other) {
    return new SourceRecord(id, edition, version, readers, other);
  }

  SourceRecord bumped() {
    return new SourceRecord(id, edition, version + 1, readers, presence);
  }

  @Override
  public String toString() {
    return isPresent()
        ? id + "@" + edition + " for " + Person.among(readers)
        : id + " " + EnumNames.of(presence);
  }
}
