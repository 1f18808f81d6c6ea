package dev.staygone.deliver;

import java.time.Duration;

/** Sizes the writes to a sink, since a deletion must wait for the one that is under way. */
final class Slicer {
  private static final Duration AIM = Duration.ofMillis(100);

  private final int smallest;
  private int size;

  private Slicer(int smallest) {
    this.smallest = smallest;
    this.size = smallest;
  }

  /** A vector index can take seconds over one batch. */
  static Slicer forVectors() {
    return new Slicer(16);
  }

  /** With fewer, a store whose every commit is slow would never catch up. */
  static Slicer forText() {
    return new Slicer(250);
  }

  /** Sends each batch whole, which is fastest. */
  static Slicer none() {
    return new Slicer(Integer.MAX_VALUE);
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
