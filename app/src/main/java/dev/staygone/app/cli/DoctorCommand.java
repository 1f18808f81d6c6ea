package dev.staygone.app.cli;

import dev.staygone.app.Checkups;
import dev.staygone.doctor.Checkup;
import dev.staygone.spi.Finding;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "doctor", description = "Check each source, sink and pager, and change nothing.")
final class DoctorCommand extends Action {
  @Override
  public Integer call() {
    Checkup checkup = Checkups.standalone(config(), surroundings().clock());
    show(checkup, DoctorCommand::print);
    return checkup.status() == Finding.Grade.FAILED ? Exit.FAILED : Exit.DONE;
  }

  private static void print(Checkup checkup, Screen screen) {
    print("Installation", checkup.installation(), screen);
    checkup.sources().forEach((name, findings) -> print("Source " + name, findings, screen));
    checkup.sinks().forEach((name, findings) -> print("Sink " + name, findings, screen));
    checkup.pagers().forEach((name, findings) -> print("Pager " + name, findings, screen));
  }

  private static void print(String subject, List<Finding> findings, Screen screen) {
    screen.line(subject);
    for (Finding finding : findings) {
      screen.line("  ", Screen.pad(finding.grade(), 8), finding.check(), ": ", finding.detail());
      if (!finding.nextStep().isEmpty()) {
        screen.line(" ".repeat(10), finding.nextStep());
      }
    }
  }
}
