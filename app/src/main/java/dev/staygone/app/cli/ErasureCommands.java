package dev.staygone.app.cli;

import dev.staygone.app.Installation;
import dev.staygone.app.erasure.ErasureDesk;
import dev.staygone.erase.Receipt;
import dev.staygone.ledger.ErasureLog;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The commands that follow erasure requests. */
@Command(
    name = "erasures",
    description = "List, show and resume erasure requests.",
    subcommands = {
      ErasureCommands.ListRequests.class,
      ErasureCommands.Show.class,
      ErasureCommands.Resume.class
    })
final class ErasureCommands {
  @Command(name = "list", description = "List the requests, oldest first.")
  static final class ListRequests extends Action {
    @Override
    public Integer call() {
      try (Installation installation = open()) {
        show(
            new ErasureDesk.Listed(installation.erasure().requests().list(""), null),
            (list, screen) ->
                screen.rows(
                    list.requests(),
                    "No erasure requests.",
                    one ->
                        screen.line(
                            one.id(),
                            "  ",
                            one.completedAt() == null ? "pending " : "complete",
                            "  by ",
                            one.requestedBy(),
                            one.reference() == null ? "" : ": " + one.reference())));
        return Exit.DONE;
      }
    }
  }

  @Command(name = "show", description = "Show each copy's read-back, and where the receipt is.")
  static final class Show extends Action {
    @Parameters(paramLabel = "REQUEST", description = "As 'erasures list' gives it.")
    private String request;

    @Override
    public Integer call() {
      try (Installation installation = open()) {
        show(installation.erasure().report(request), ErasureCommands::print);
        return Exit.DONE;
      }
    }
  }

  @Command(name = "resume", description = "Take every pending request as far as it can go now.")
  static final class Resume extends Action {
    @Override
    public Integer call() {
      try (Installation installation = open()) {
        ErasureDesk.Resumed resumed = installation.erasure().resume();
        show(
            resumed,
            (all, screen) ->
                screen.rows(
                    all.requests().stream(), "No request is pending.", one -> print(one, screen)));
        return exit(resumed.requests());
      }
    }
  }

  /** The commands about the registry's sinks. */
  @Command(
      name = "sinks",
      description = "Retire a store that has left the config.",
      subcommands = Retire.class)
  static final class Sinks {}

  @Command(
      name = "retire",
      description =
          "Declare that a sink's store is destroyed, so that erasures stop waiting for it.")
  static final class Retire extends Action {
    @Parameters(paramLabel = "SINK", description = "The name that it had in the config.")
    private String sink;

    @Mixin private Decider decider;

    @Override
    public Integer call() {
      try (Installation installation = open()) {
        show(
            installation.erasure().requests().retire(sink, decider.operator()),
            (retired, screen) ->
                screen.line(
                    "Sink ",
                    retired.sink(),
                    " is retired. ",
                    retired.stillPending(),
                    " erasure requests are still pending."));
        return Exit.DONE;
      }
    }
  }

  static int exit(List<ErasureDesk.Report> reports) {
    return reports.stream().allMatch(report -> report.status() == Receipt.Status.COMPLETE)
        ? Exit.DONE
        : Exit.FAILED;
  }

  static void print(ErasureDesk.Report report, Screen screen) {
    if (report.notice() != null) {
      screen.line(report.notice());
    }
    report.nearMatches().forEach(match -> screen.line(match.inWords()));
    report.exceptions().forEach(one -> screen.line("Exception: ", one.inWords()));
    int exceptions = report.exceptions().size();
    screen.line(
        "Request ",
        report.request(),
        " is ",
        report.status(),
        exceptions == 0
            ? ""
            : ", with " + exceptions + (exceptions == 1 ? " exception" : " exceptions"),
        ".");
    if (report.records() == 0) {
      screen.fact("records", "none matched, so nothing was held");
    } else if (report.held() == 0) {
      screen.fact("records", report.records(), " barred for good; nothing of them was held");
    } else {
      screen.fact(
          "records", report.records(), " barred for good; ", report.held(), " of them were held");
    }
    for (ErasureLog.Reading copy : report.copies()) {
      screen.fact(
          copy.copy(),
          copy.state(),
          switch (copy.checked()) {
            case BYTES -> ", by its bytes";
            case QUERY -> ", by a query";
            case WORD -> ", on a person's word";
            case NONE -> "";
          });
    }
    if (report.deadline() != null) {
      screen.fact("deadline", report.deadline());
    }
    screen.fact("receipt", report.receipt());
    screen.fact("report", "staygone receipt report ", report.request(), " --out report.html");
    if (report.status() == Receipt.Status.PENDING) {
      screen.line(
          "Search no longer finds the records. The service or the next sync carries on, and so does: staygone erasures resume");
    }
  }
}
