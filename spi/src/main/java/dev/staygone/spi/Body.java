package dev.staygone.spi;

/** A record's body as the source gave it. It is parsed at delivery, never while it is read. */
public sealed interface Body {
  /** The most that one record's body may weigh. Sources answer {@link Unusable} past it. */
  int MAX_BYTES = 32 << 20;

  Body NONE = new Text("");

  /** Plain text, indexed as it is. */
  record Text(String text) implements Body {}

  /** A file's bytes. The name hints at its format. */
  @SuppressWarnings("ArrayRecordComponent") // Copying a whole document to wrap it buys nothing.
  record Document(String name, byte[] bytes) implements Body {}

  /** The record exists but its body cannot be taken in, so it becomes a dead letter. */
  record Unusable(String reason) implements Body {}
}
