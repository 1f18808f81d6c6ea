package dev.staygone.deliver;

import java.time.Duration;

/** Sizes the writes to a sink, since a deletion must wait for the one that is under way. */
final class BatchSizer {
  private static final Duration AIM = Duration.ofMillis(100);

  private final int smallest;
  private int size;

  private BatchSizer(int smallest) {
    this.smallest = smallest;
    this.size = smallest;
  }

  /** A vector index can take seconds over one batch. */
  static BatchSizer forVectors() {
    return new BatchSizer(16);
  }

  /** With fewer, a store whose every commit is slow would never catch up. */
  static BatchSizer forText() {
    return new BatchSizer(250);
  }

  /** Sends each batch whole, which is fastest. */
  static BatchSizer none() {
    return new BatchSizer(Integer.MAX_VALUE);
  }

  int size() {
    return size;
  }

  /**
   * Notes how long a slice took. One that was not full can only show that the size is too large.
   */
  void took(int sent, Duration time) {
    long fitting = sent * AIM.toMillis() / Math.max(1, time.toMillis());
    if (sent == size || fitting < sent) {
      size = (int) Math.max(smallest, Math.min(2L * size, fitting));
    }
  }
}
