package dev.staygone.bench;

import java.util.function.Consumer;

/**
 * Anything that prints a table of figures. To add one, implement this and list it in {@link Main}.
 */
interface Measurement {
  /** What selects it on the command line. */
  String name();

  /** Hands over each line of a Markdown table as it comes. */
  void print(Setup setup, Consumer<String> lines);
}
