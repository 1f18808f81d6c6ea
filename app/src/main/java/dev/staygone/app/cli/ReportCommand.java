package dev.staygone.app.cli;

import static java.util.stream.Collectors.joining;

import dev.staygone.app.TypedTimes;
import dev.staygone.ledger.BreachCause;
import dev.staygone.window.WindowReport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "report",
    description = {
      "Report the window that was really achieved, and every breach with its cause.",
      "It names no record, so it can be handed to an auditor."
    })
final class ReportCommand extends BaseCommand {
  @Parameters(arity = "0..1", paramLabel = "SOURCE", description = "Default: every source.")
  private @Nullable String source;

  @Option(
      names = {"--from", "--since"},
      paramLabel = "TIME",
      description = "The start: " + TypedTimes.FORMS + ". Default: ${DEFAULT-VALUE}")
  private String from = "30d";

  @Option(
      names = {"--to", "--until"},
      paramLabel = "TIME",
      description = "The end, which is left out. Default: now")
  private String to = "0s";

  @Override
  public Integer call() {
    return withOperations(
        operations -> {
          operations.audits().runOverdue();
          show(
              operations.status().report(source, time("--from", from), time("--to", to)),
              ReportCommand::print);
          return ExitStatus.DONE;
        });
  }

  private static void print(WindowReport report, Terminal terminal) {
    terminal.line("Deletion window report");
    terminal.fact("period", report.from(), " to ", report.to());
    terminal.fact("generated", report.generatedAt(), ", from ledger ", report.ledger());
    terminal.fact(
        "method",
        "The achieved window is the greatest age that a source's proof reached: anything");
    terminal.fact("", "deleted at the source longer ago than that had left every sink.");
    report
        .sources()
        .forEach(
            (name, one) -> {
              terminal.line();
              terminal.line(name, ": ", one.met() ? "met" : "breached");
              terminal.fact("published window", one.deletionWindow());
              terminal.fact("achieved window", one.achievedWindow());
              terminal.fact(
                  "passes",
                  one.completePasses(),
                  " complete, ",
                  one.otherPasses(),
                  " other, ",
                  one.deleted(),
                  " records deleted");
              one.breaches()
                  .forEach(
                      breach ->
                          terminal.fact(
                              "breach",
                              breach.from(),
                              " to ",
                              breach.to(),
                              " (",
                              breach.duration(),
                              breach.ongoing() ? ", ongoing" : "",
                              "): ",
                              breach.causes().stream()
                                  .map(BreachCause::explanation)
                                  .collect(joining("; "))));
              one.pages()
                  .forEach(
                      page ->
                          terminal.fact(
                              "page",
                              page.kind(),
                              ", raised ",
                              page.raisedAt(),
                              page.resolvedAt() == null
                                  ? ", open"
                                  : ", resolved " + Terminal.text(page.resolvedAt())));
            });
  }
}
