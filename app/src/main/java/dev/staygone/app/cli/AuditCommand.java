package dev.staygone.app.cli;

import dev.staygone.audit.AuditReport;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "audit",
    description = "Find ghosts: records that a sink holds and the source does not.")
final class AuditCommand extends BaseCommand {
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

  @Mixin private OperatorOptions options;

  @Override
  public Integer call() {
    AuditReport report = audit();
    show(report, this::print);
    report.problems().forEach(this::warn);
    if (report.needsPerson()) {
      return ExitStatus.NEEDS_PERSON;
    }
    return report.status() == AuditReport.Status.OK ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  private AuditReport audit() {
    Path folder = context().folder();
    Path approved = approve == null ? null : folder.resolve(approve);
    return withOperations(
        operations -> {
          try (GhostFile file = export == null ? null : new GhostFile(folder.resolve(export))) {
            AuditReport report =
                operations
                    .audits()
                    .runApprovingKeys(
                        source,
                        sink,
                        fix ? options.operator() : null,
                        approved == null ? null : keys -> GhostFile.readKeys(approved, keys),
                        file == null ? ghost -> {} : file::add);
            if (file != null) {
              file.open();
            }
            return report;
          }
        });
  }

  private void print(AuditReport report, Terminal terminal) {
    terminal.line(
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
      terminal.line(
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
      terminal.line(
          "  ",
          faults.missing(),
          " missing, ",
          faults.outdated(),
          " outdated, ",
          faults.pending(),
          " on their way");
    }
    report.sample().forEach(id -> terminal.line("    ", id));
    if (report.ghosts() > report.sample().size() && export == null) {
      terminal.line("    ...and more. --export FILE lists them all.");
    }
    if (!fix && report.needsPerson() && report.status() != AuditReport.Status.HALTED) {
      terminal.line("Nothing was changed. To repair it, add --fix.");
    }
  }
}
