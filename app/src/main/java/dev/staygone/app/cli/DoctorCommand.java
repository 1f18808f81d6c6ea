package dev.staygone.app.cli;

import dev.staygone.app.operations.OfflineOperations;
import dev.staygone.doctor.Checkup;
import dev.staygone.spi.DoctorFinding;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "doctor", description = "Check each source, sink and pager, and change nothing.")
final class DoctorCommand extends BaseCommand {
  @Override
  public Integer call() {
    Checkup checkup = OfflineOperations.doctor(config(), context().clock());
    show(checkup, DoctorCommand::print);
    return checkup.status() == DoctorFinding.Grade.FAILED ? ExitStatus.FAILED : ExitStatus.DONE;
  }

  private static void print(Checkup checkup, Terminal terminal) {
    print("Installation", checkup.installation(), terminal);
    checkup.sources().forEach((name, findings) -> print("Source " + name, findings, terminal));
    checkup.sinks().forEach((name, findings) -> print("Sink " + name, findings, terminal));
    checkup.pagers().forEach((name, findings) -> print("Pager " + name, findings, terminal));
  }

  private static void print(String subject, List<DoctorFinding> findings, Terminal terminal) {
    terminal.line(subject);
    for (DoctorFinding finding : findings) {
      terminal.line(
          "  ", Terminal.pad(finding.grade(), 8), finding.check(), ": ", finding.detail());
      if (!finding.nextStep().isEmpty()) {
        terminal.line(" ".repeat(10), finding.nextStep());
      }
    }
  }
}
