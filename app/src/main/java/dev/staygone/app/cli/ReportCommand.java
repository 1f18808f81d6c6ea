package dev.staygone.app.cli;

import static java.util.stream.Collectors.joining;

import dev.staygone.app.Installation;
import dev.staygone.app.Times;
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
final class ReportCommand extends Action {
  @Parameters(arity = "0..1", paramLabel = "SOURCE", description = "Default: every source.")
  private @Nullable String source;

  @Option(
      names = {"--from", "--since"},
      paramLabel = "TIME",
      description = "The start: " + Times.FORMS + ". Default: ${DEFAULT-VALUE}")
  private String from = "30d";

  @Option(
      names = {"--to", "--until"},
      paramLabel = "TIME",
      description = "The end, which is left out. Default: now")
  private String to = "0s";

  @Override
  public Integer call() {
    try (Installation installation = open()) {
      installation.auditSchedule(this::warn).readBackLate();
      show(
          installation.engine().report(source, time("--from", from), time("--to", to)),
          ReportCommand::print);
      return Exit.DONE;
    }
  }

  private static void print(WindowReport report, Screen screen) {
    screen.line("Deletion window report");
    screen.fact("period", report.from(), " to ", report.to());
    screen.fact("generated", report.generatedAt(), ", from ledger ", report.ledger());
    screen.fact(
        "method",
        "The achieved window is the greatest age that a source's proof reached: anything");
    screen.fact("", "deleted at the source longer ago than that had left every sink.");
    report
        .sources()
        .forEach(
            (name, one) -> {
              screen.line();
              screen.line(name, ": ", one.met() ? "met" : "breached");
              screen.fact("published window", one.deletionWindow());
              screen.fact("achieved window", one.achievedWindow());
              screen.fact(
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
                          screen.fact(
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
                          screen.fact(
                              "page",
                              page.kind(),
                              ", raised ",
                              page.raisedAt(),
                              page.resolvedAt() == null
                                  ? ", open"
                                  : ", resolved " + Screen.text(page.resolvedAt())));
            });
  }
}
