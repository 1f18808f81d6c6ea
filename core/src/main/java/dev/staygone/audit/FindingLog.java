package dev.staygone.audit;

import dev.staygone.gate.DeletionCause;
import dev.staygone.spi.Hash;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Counts an audit's findings, keeps a sample of its ghosts, and passes each finding on. */
final class FindingLog {
  private static final int SAMPLE = 20;

  private final Consumer<Finding> listener;
  private final UnaryOperator<String> shownId;
  private final List<String> sample = new ArrayList<>();
  private final Map<Finding.Kind, AuditReport.Tally> tallies = new EnumMap<>(Finding.Kind.class);

  FindingLog(Consumer<Finding> listener, UnaryOperator<String> shownId) {
    this.listener = listener;
    this.shownId = shownId;
  }

  void add(Finding.Kind kind, String id, Hash key, long rows, @Nullable DeletionCause cause) {
    Finding finding = new Finding(shownId.apply(id), kind, rows, key, cause);
    tallies.put(kind, of(kind).plus(1, rows));
    listener.accept(finding);
    if (kind == Finding.Kind.GHOST && sample.size() < SAMPLE) {
      sample.add(finding.id());
    }
  }

  AuditReport.Tally of(Finding.Kind kind) {
    return tallies.getOrDefault(kind, AuditReport.Tally.NONE);
  }

  List<String> sample() {
    return List.copyOf(sample);
  }
}
