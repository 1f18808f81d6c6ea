package dev.staygone.app.cli;

import dev.staygone.operations.SourceOperations;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Cuts records into chunks again. */
@Command(
    name = "reprocess",
    description = "Cut and embed again the records that have the chunks of 0.1.0.")
final class ReprocessCommand extends BaseCommand {
  @Parameters(arity = "0..1", paramLabel = "SOURCE", description = "Default: every source.")
  private @Nullable String source;

  @Option(names = "--all", description = "Every live record, as after installing Tesseract.")
  private boolean all;

  @Option(names = "--dry-run", description = "Only count the records.")
  private boolean dryRun;

  @Override
  public Integer call() {
    return withOperations(
        operations -> {
          SourceOperations.Reprocessed report = operations.sources().reprocess(source, all, dryRun);
          String outcome =
              dryRun
                  ? " would be cut again."
                  : report.problems().isEmpty() ? " cut again." : " queued.";
          show(
              report,
              (done, terminal) ->
                  done.records()
                      .forEach(
                          (name, count) ->
                              terminal.line(
                                  name,
                                  ": ",
                                  count,
                                  count == 1 ? " record" : " records",
                                  outcome)));
          report.problems().forEach(this::warn);
          return ExitStatus.of(report.problems());
        });
  }
}
