package dev.staygone.app.cli;

import dev.staygone.app.Installation;
import dev.staygone.audit.AuditOrder;
import dev.staygone.audit.AuditReport;
import dev.staygone.spill.Spill;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "audit",
    description = "Find ghosts: records that a sink holds and the source does not.")
final class AuditCommand extends Action {
  @Parameters(paramLabel = "SOURCE", description = "Its name in the config.")
  private String source;

  @Option(
      names = "--sink",
      paramLabel = "NAME",
      description = "Needed where the config has several.")
  private @Nullable String sink;

  @Option(names = "--export", paramLabel = "FILE", description = "Write the ghosts as CSV.")
  private @Nullable Path export;

  @Option(
      names = "--fix",
      description = "Remove the ghosts. In our own sinks, also repair what is missing or old.")
  private boolean fix;

  @Option(
      names = "--approve",
      paramLabel = "FILE",
      description =
          "With --fix: remove only the ghosts in this export, past the cap. They are still probed.")
  private @Nullable Path approve;

  @Mixin private Decider decider;

  @Override
  public Integer call() {
    AuditReport report = audit();
    show(report, this::print);
    report.problems().forEach(this::warn);
    if (report.needsPerson()) {
      return Exit.NEEDS_PERSON;
    }
    return report.status() == AuditReport.Status.OK ? Exit.DONE : Exit.FAILED;
  }

  private AuditReport audit() {
    Path folder = surroundings().folder();
    try (Installation installation = open();
        Spill keys = installation.engine().workspace().spill();
        GhostFile file = export == null ? null : new GhostFile(folder.resolve(export))) {
      var order =
          new AuditOrder(
              fix ? decider.operator() : null,
              approve == null ? null : GhostFile.readKeys(folder.resolve(approve), keys),
              file == null ? ghost -> {} : file::add);
      AuditReport report = installation.audits().audit(source, sink, order);
      if (file != null) {
        file.open();
      }
      return report;
    }
  }

  private void print(AuditReport report, Screen screen) {
    screen.line(
        source,
        ": ",
        report.status(),
        ". ",
        report.ghosts(),
        " ghosts among ",
        report.stored(),
        " records, ",
        report.removed(),
        " removed");
    AuditReport.Probing probing = report.foreign();
    if (probing != null) {
      screen.line(
          "  ",
          probing.matched(),
          " matched, ",
          probing.candidates(),
          " candidates (cap ",
          probing.cap(),
          "), ",
          probing.stillPresent(),
          " still present, ",
          probing.unknown(),
          " unknown, ",
          probing.outsideFilters(),
          " outside the source's filters, ",
          probing.skippedRows(),
          " rows skipped");
    }
    AuditReport.Faults faults = report.managed();
    if (faults != null) {
      screen.line(
          "  ",
          faults.missing(),
          " missing, ",
          faults.outdated(),
          " outdated, ",
          faults.pending(),
          " on their way");
    }
    report.sample().forEach(id -> screen.line("    ", id));
    if (report.ghosts() > report.sample().size() && export == null) {
      screen.line("    ...and more. --export FILE lists them all.");
    }
    if (!fix && report.needsPerson() && report.status() != AuditReport.Status.HALTED) {
      screen.line("Nothing was changed. To repair it, add --fix.");
    }
  }
}
