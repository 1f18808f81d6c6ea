package dev.staygone.app.cli;

import dev.staygone.spi.Advice;
import java.util.List;

/** The exit statuses. */
final class ExitStatus {
  static final int DONE = 0;
  static final int FAILED = 1;
  static final int BAD_INPUT = 2;
  static final int NEEDS_PERSON = 3;

  private ExitStatus() {}

  static int of(List<Advice> problems) {
    return problems.isEmpty() ? DONE : FAILED;
  }
}
