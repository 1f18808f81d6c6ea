package dev.staygone.bench;

import java.util.function.Consumer;

/** One measurement. To add another, implement this and list it in {@link Main}. */
interface Benchmark {
  /** What selects it on the command line. */
  String name();

  /** Hands over each result as it comes, and throws if either side did not do its work. */
  void run(Setup setup, Consumer<Comparison> results);
}
