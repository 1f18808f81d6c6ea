package dev.staygone.app.console;

import dev.staygone.spi.Advice;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The result of a confirmed action, for display.
 *
 * @param next where to go next
 * @param refresh rebuilds it for each display, if it names records that may since have been erased
 */
public record ActionResult(
    String headline,
    List<String> lines,
    List<Advice> problems,
    Link next,
    @Nullable Supplier<ActionResult> refresh) {
  ActionResult(String headline, List<String> lines, List<Advice> problems, Link next) {
    this(headline, lines, problems, next, null);
  }

  ActionResult current() {
    return refresh == null ? this : refresh.get();
  }
}
