package dev.staygone.app.cli;

import dev.staygone.app.operations.OfflineOperations;
import dev.staygone.backup.LedgerMigration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands about the ledger's own storage. */
@Command(
    name = "ledger",
    description = "Move the ledger to PostgreSQL.",
    subcommands = LedgerCommands.Copy.class)
final class LedgerCommands {
  @Command(
      name = "copy",
      description =
          "Copy the SQLite ledger to an empty PostgreSQL database, verify the copy, and retire the old one.")
  static final class Copy extends BaseCommand {
    @Parameters(paramLabel = "URL", description = "As in postgresql://user@host:5432/db")
    private String url;

    @Override
    public Integer call() {
      show(
          OfflineOperations.copyLedger(config(), url, context().progress(), context().clock()),
          (report, terminal) -> {
            terminal.line(
                "Copied and verified ",
                report.tables().stream().mapToLong(LedgerMigration.Table::rows).sum(),
                " rows in ",
                report.tables().size(),
                " tables to ",
                report.to(),
                ".");
            terminal.line(report.nextStep());
          });
      return ExitStatus.DONE;
    }
  }
}
