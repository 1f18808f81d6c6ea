package dev.staygone.app.cli;

import dev.staygone.app.config.LedgerPlace;
import dev.staygone.ledger.LedgerCopy;
import dev.staygone.spi.Problem;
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
  static final class Copy extends Action {
    @Parameters(paramLabel = "URL", description = "As in postgresql://user@host:5432/db")
    private String url;

    @Override
    public Integer call() {
      if (!(config().ledger() instanceof LedgerPlace.Sqlite old)) {
        throw Problem.badInput(
            "The config's ledger is already on PostgreSQL.",
            "Copy first, and change the config afterwards.");
      }
      show(
          LedgerCopy.run(old.file(), url, surroundings().progress(), surroundings().clock()),
          (report, screen) -> {
            screen.line(
                "Copied and verified ",
                report.tables().stream().mapToLong(LedgerCopy.Table::rows).sum(),
                " rows in ",
                report.tables().size(),
                " tables to ",
                report.to(),
                ".");
            screen.line(report.nextStep());
          });
      return Exit.DONE;
    }
  }
}
