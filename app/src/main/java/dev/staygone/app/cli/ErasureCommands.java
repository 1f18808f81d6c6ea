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
    screen.line("Request ", report.request(), " is ", report.status(), ".");
    if (report.records() == 0) {
      screen.fact("records", "none matched, so nothing was held");
    } else if (report.held() == 0) {
      screen.fact("records", report.records(), " barred for good; nothing of them was held");
    } else {
      screen.fact(
          "records", report.records(), " barred for good; ", report.held(), " of them were held");
    }
    report
        .copies()
        .forEach(
            copy ->
                screen.fact(
                    copy.copy(),
                    copy.state(),
                    copy.state() == ErasureLog.CopyState.CLEAN
                        ? ""
                        : ": "
                            + (copy.state() == ErasureLog.CopyState.PENDING
                                ? copy.verified()
                                : copy.notVerified())));
    screen.fact("receipt", report.receipt());
    report.warnings().forEach(warning -> screen.line("Warning: ", warning));
    if (report.status() == Receipt.Status.PENDING) {
      screen.line(
          "Search no longer finds the records. The service or the next sync carries on, and so does: staygone erasures resume");
    }
  }
}
