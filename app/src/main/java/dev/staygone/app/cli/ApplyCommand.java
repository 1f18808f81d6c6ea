package dev.staygone.app.cli;

import dev.staygone.app.BatchRows;
import dev.staygone.push.BatchReport;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "apply",
    description = {
      "Judge a writer's batch, and deliver it.",
      "Fields: id, generation, op (upsert or delete), recreate, text, title, readers, parent and parent_generation. Only id is required, and other fields are kept as data."
    })
final class ApplyCommand extends BaseCommand {
  private static final int LISTED = 50;

  @Parameters(index = "0", paramLabel = "SOURCE", description = "A source with type: push.")
  private String source;

  @Parameters(index = "1", paramLabel = "FILE", description = "CSV or JSON Lines.")
  private Path file;

  @Option(
      names = "--writer",
      required = true,
      paramLabel = "NAME",
      description = "Who sends it. Only those in recreate_writers may bring a deleted record back.")
  private String writer;

  @Override
  public Integer call() {
    return withOperations(
        operations ->
            operations
                .sources()
                .apply(
                    source,
                    writer,
                    BatchRows.inFile(context().folder().resolve(file)),
                    report -> {
                      show(report, this::print);
                      report.problems().forEach(this::warn);
                      if (report.pause() != null) {
                        warn(report.pause());
                        return ExitStatus.NEEDS_PERSON;
                      }
                      return ExitStatus.of(report.problems());
                    }));
  }

  private void print(BatchReport report, Terminal terminal) {
    terminal.line(
        source, ": ", report.status(), ". ", report.total(), " rows: ", report.counts().inWords());
    if (report.orphaned() + report.cascaded() > 0) {
      terminal.line(
          "  children: ",
          report.orphaned(),
          " orphaned, ",
          report.cascaded(),
          " deleted with their parent");
    }
    report
        .records()
        .limit(LISTED)
        .forEachOrdered(
            one ->
                terminal.line(
                    "  ",
                    Terminal.pad(one.outcome(), 9),
                    one.id(),
                    ": ",
                    one.reason(),
                    generations(one.generation(), one.witnessGeneration(), one.liveGeneration())));
    if (report.counts().rejected() + report.counts().held() > LISTED) {
      terminal.line("  ...and more. --json lists them all.");
    }
    if (report.counts().held() > 0) {
      terminal.line("Decide the held: staygone review list --source ", source);
    }
  }

  static String generations(@Nullable Long presented, @Nullable Long witness, @Nullable Long live) {
    return " (generation "
        + Terminal.text(presented)
        + (witness == null ? "" : ", deleted at " + witness)
        + (live == null ? "" : ", live at " + live)
        + ")";
  }
}
