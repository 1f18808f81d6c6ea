package dev.staygone.bench;

import java.util.function.Consumer;

/** A measurement of rows per second, against a baseline. */
interface Benchmark extends Measurement {
  /** Hands over each result as it comes, and throws if either side did not do its work. */
  void run(Setup setup, Consumer<Comparison> results);

  @Override
  default void print(Setup setup, Consumer<String> lines) {
    lines.accept(Comparison.HEADER);
    run(setup, result -> lines.accept(result.asRow()));
  }
}
