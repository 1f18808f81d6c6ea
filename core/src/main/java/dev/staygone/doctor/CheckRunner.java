package dev.staygone.doctor;

import dev.staygone.spi.DoctorFinding;
import dev.staygone.spi.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Collects the findings about one source, sink or pager. A check that fails does not stop the next.
 */
final class CheckRunner {
  private final List<DoctorFinding> findings = new ArrayList<>();

  /** Thrown from a callback to stop a read early. */
  static final class Enough extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Enough() {
      super(null, null, false, false);
    }
  }

  static void untilEnough(Runnable read) {
    try {
      read.run();
    } catch (Enough expected) {
      // The rest of the read could take hours, and would show nothing new.
    }
  }

  void check(String name, Supplier<DoctorFinding> check) {
    checkAll(name, () -> List.of(check.get()));
  }

  /** Runs a check that passes unless it throws. The work returns the finding's detail. */
  void attempt(String name, Supplier<String> work) {
    check(name, () -> DoctorFinding.ok(name, work.get()));
  }

  void checkAll(String name, Supplier<List<DoctorFinding>> checks) {
    try {
      findings.addAll(checks.get());
    } catch (RuntimeException failure) {
      if (Thread.currentThread().isInterrupted()) {
        throw failure;
      }
      findings.add(DoctorFinding.failed(name, Problem.of(failure)));
    }
  }

  List<DoctorFinding> findings() {
    return List.copyOf(findings);
  }
}
