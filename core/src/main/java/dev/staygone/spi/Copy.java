package dev.staygone.spi;

import java.util.Set;

/** A place that can hold a record's content or ID, and so must take part in its erasure. */
public interface Copy {
  /** What lies beneath a file that was rewritten. */
  String FREED_BLOCKS = "Disk blocks that the file system has freed.";

  /** What no client of PostgreSQL can read back. */
  String BENEATH_POSTGRESQL =
      "The bytes of dead rows in PostgreSQL's files, its statistics, its write-ahead log, its replicas and its backups.";

  /**
   * Removes what is left of these records, down to the bytes as far as the store allows. A sink has
   * acknowledged their removal by then, and gets no delivery meanwhile. It is safe to repeat.
   *
   * @throws Problem for an outage
   */
  void erase(Set<Hash> keys);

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
   * @param notVerified what lies beneath and was not checked
   */
  record ReadBack(boolean clean, String verified, String notVerified) {}
}
