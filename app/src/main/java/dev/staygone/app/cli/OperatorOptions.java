package dev.staygone.app.cli;

import dev.staygone.ledger.Operator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Who decides, and why. */
final class OperatorOptions {
  @Option(
      names = "--by",
      paramLabel = "NAME",
      description = "Who decides. Default: your user name.")
  private String by = System.getProperty("user.name");

  @Option(
      names = "--why",
      paramLabel = "TEXT",
      description = "Your reason. It is kept for good, so name no person or record.")
  private @Nullable String why;

  Operator operator() {
    return new Operator(by, why);
  }
}
