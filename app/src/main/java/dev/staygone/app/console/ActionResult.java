package dev.staygone.app.console;

import dev.staygone.spi.Advice;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What came of a decision, in the engine's own figures.
 *
 * @param next where to go on
 * @param refresh words it again for each showing, where it names records that may since have been
 *     erased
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
