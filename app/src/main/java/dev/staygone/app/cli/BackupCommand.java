package dev.staygone.app.cli;

import dev.staygone.app.config.Config;
import dev.staygone.backup.Backups;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "backup",
    description = "Write a consistent copy of the SQLite ledger, also while the service runs.")
final class BackupCommand extends BaseCommand {
  @Parameters(paramLabel = "FILE", description = "A new file, outside the data folder.")
  private Path file;

  record Written(String id, String path, List<String> keepApart) {}

  @Override
  public Integer call() {
    Path target = context().folder().resolve(file).normalize();
    return withOperations(
        operations -> {
          Config config = operations.config();
          Backups.Entry written = operations.backups().write(target);
          show(
              new Written(
                  written.id(),
                  target.toString(),
                  Stream.of(
                          config.hashKeyFile(),
                          config.erasure().signingKeyFile(),
                          config.erasure().journalDir())
                      .map(Path::toString)
                      .toList()),
              (backup, terminal) -> {
                terminal.line("Wrote ", backup.path(), " as backup ", backup.id(), ".");
                terminal.line(
                    written.expires() == null
                        ? "Erasures clean it there. If it is moved or deleted, they wait until you register or retire it."
                        : "Erasures clean it there. If it is moved, their receipts say that it is gone by "
                            + Terminal.text(written.expires())
                            + ".");
                terminal.line(
                    "A recovery also needs the keys and the present journal, which are not in it:");
                backup.keepApart().forEach(path -> terminal.line("  ", path));
              });
          return ExitStatus.DONE;
        });
  }
}
