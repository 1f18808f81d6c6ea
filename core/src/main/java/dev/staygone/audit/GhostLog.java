package dev.staygone.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Counts an audit's ghosts, keeps a sample for the report, and passes each one on. */
final class GhostLog {
  private static final int SAMPLE = 20;

  private final Consumer<Ghost> listener;
  private final List<String> sample = new ArrayList<>();
  private long count;

  GhostLog(Consumer<Ghost> listener) {
    this.listener = listener;
  }

  void add(Ghost ghost) {
    count++;
    listener.accept(ghost);
    if (sample.size() < SAMPLE) {
      sample.add(ghost.id());
    }
  }

  long count() {
    return count;
  }

  List<String> sample() {
    return List.copyOf(sample);
  }
}
