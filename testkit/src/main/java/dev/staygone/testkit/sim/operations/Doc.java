package dev.staygone.testkit.sim.operations;

import dev.staygone.spi.Names;
import dev.staygone.spi.Readers;

/**
 * One state of a record at its source.
 *
 * @param edition rises with each change of the text
 * @param version what the source calls it, which some changes do not move
 */
record Doc(String id, int edition, int version, Readers readers, Presence presence) {
  enum Presence {
    PRESENT,
    /** Gone, though a listing may still show it. */
    TRASHED,
    GONE
  }

  static Doc first(String id, Readers readers) {
    return new Doc(id, 1, 1, readers, Presence.PRESENT);
  }

  boolean isPresent() {
    return presence == Presence.PRESENT;
  }

  Doc edited() {
    return new Doc(id, edition + 1, version + 1, readers, presence);
  }

  Doc with(Readers other) {
    return new Doc(id, edition, version, other, presence);
  }

  Doc with(Presence other) {
    return new Doc(id, edition, version, readers, other);
  }

  Doc bumped() {
    return new Doc(id, edition, version + 1, readers, presence);
  }

  @Override
  public String toString() {
    return isPresent()
        ? id + "@" + edition + " for " + Person.among(readers)
        : id + " " + Names.of(presence);
  }
}
