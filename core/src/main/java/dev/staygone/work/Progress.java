package dev.staygone.work;

/** Shows how far long work has come. */
public interface Progress {
  Progress NONE = (what, total) -> steps -> {};

  /** The total is -1 where it is not known. */
  Task start(String what, long total);

  /** One piece of work. Any thread may advance it. */
  interface Task extends AutoCloseable {
    void advance(long steps);

    @Override
    default void close() {}
  }
}
