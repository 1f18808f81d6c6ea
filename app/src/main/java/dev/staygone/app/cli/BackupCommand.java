package dev.staygone.app.cli;

import dev.staygone.app.Installation;
import dev.staygone.app.config.Config;
import dev.staygone.spi.Problem;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "backup",
    description = "Write a consistent copy of the SQLite ledger, also while the service runs.")
final class BackupCommand extends Action {
  @Parameters(paramLabel = "FILE", description = "A new file, outside the data folder.")
  private Path file;

  record Backup(String path, List<String> keepApart) {}

  @Override
  public Integer call() {
    Path target = surroundings().folder().resolve(file).normalize();
    try (Installation installation = open()) {
      Config config = installation.config();
      if (target.startsWith(config.dataDir())) {
        throw Problem.badInput(
            "A backup in the data folder would keep what is erased there.",
            "Name a file outside " + config.dataDir() + ".");
      }
      installation.engine().ledger().storage().backUpTo(target);
      show(
          new Backup(
              target.toString(),
              Stream.of(
                      config.hashKeyFile(),
                      config.erasure().signingKeyFile(),
                      config.erasure().journalDir())
                  .map(Path::toString)
                  .toList()),
          (backup, screen) -> {
            screen.line("Wrote ", backup.path(), ". No erasure reaches it, so delete it in time.");
            screen.line(
                "A recovery also needs the keys and the present journal, which are not in it:");
            backup.keepApart().forEach(path -> screen.line("  ", path));
          });
      return Exit.DONE;
    }
  }
}
