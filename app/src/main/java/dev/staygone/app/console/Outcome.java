package dev.staygone.app.console;

import dev.staygone.spi.Advice;
import java.util.List;

/**
 * What came of a decision, in the engine's own figures.
 *
 * @param next where to go on
 */
public record Outcome(String headline, List<String> lines, List<Advice> problems, Link next) {}
