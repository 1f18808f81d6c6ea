package dev.staygone.simulator.operations;

/** How a source lets its changes be known. */
enum SourceKind {
  /** Only by a listing. */
  LISTED,
  /** By a listing in three partitions. */
  PARTITIONED,
  /** Also by a change list, which shows no deletion. */
  CHANGE_LIST,
  /** Also by a feed, which loses some events. */
  FEED,
  /** By a feed that loses none, and on which the window rests. */
  TRUSTED_FEED,
  /** By a file that shows it as it was when the file was written. */
  EXPORT,
  /** By a listing whose versions hide the trash and the readers, so records are probed in turn. */
  ROTATED,
  /** By a writer's batches. */
  PUSHED;

  boolean hasFeed() {
    return this == FEED || this == TRUSTED_FEED;
  }
}
