package dev.staygone.app.cli;

import dev.staygone.ledger.WitnessRemoval;
import dev.staygone.spi.Problem;
import dev.staygone.spi.internal.Units;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The two steps of forgetting old deletions. */
@Command(
    name = "witnesses",
    description = "Forget old deletions, after a preview.",
    subcommands = {WitnessCommands.Preview.class, WitnessCommands.Remove.class})
final class WitnessCommands {
  private static final int LISTED = 20;

  @Command(
      name = "preview",
      description = "Show which witnesses a removal would take. Changes nothing.")
  static final class Preview extends BaseCommand {
    @Parameters(paramLabel = "SOURCE", description = "A source that declares max_staleness.")
    private String source;

    @Option(
        names = "--older-than",
        paramLabel = "D",
        description = "Default: the source's max_staleness, and never less.")
    private @Nullable String olderThan;

    @Override
    public Integer call() {
      Duration age =
          olderThan == null
              ? null
              : Units.duration(olderThan)
                  .orElseThrow(
                      () ->
                          Problem.badInput(
                              "The value of --older-than is not a duration.",
                              "Give it a unit, as in 90d."));
      return withOperations(
          operations -> {
            show(operations.records().previewWitnesses(source, age), Preview::print);
            return ExitStatus.DONE;
          });
    }

    private static void print(WitnessRemoval.Preview preview, Terminal terminal) {
      terminal.line(
          preview.count(),
          " witnesses are from before ",
          preview.deletedBefore(),
          preview.more() ? ", and more wait for another removal." : ".");
      preview
          .witnesses()
          .limit(LISTED)
          .forEachOrdered(
              one ->
                  terminal.line(
                      "  ", one.deletedAt(), "  generation ", one.generation(), "  ", one.id()));
      if (preview.count() > LISTED) {
        terminal.line("  ...and more. --json lists them all.");
      }
      if (preview.token() != null) {
        terminal.line(
            "Without them, any write to those IDs is applied, and ",
            preview.restorable(),
            " records can no longer be restored.");
        terminal.line(
            "To approve: staygone witnesses remove ", preview.source(), " ", preview.token());
      }
    }
  }

  @Command(name = "remove", description = "Remove exactly the witnesses of a preview.")
  static final class Remove extends BaseCommand {
    @Parameters(index = "0", paramLabel = "SOURCE", description = "Its name in the config.")
    private String source;

    @Parameters(index = "1", paramLabel = "TOKEN", description = "From: staygone witnesses preview")
    private String token;

    @Mixin private OperatorOptions options;

    @Override
    public Integer call() {
      return withOperations(
          operations -> {
            show(
                operations.records().removeWitnesses(source, token, options.operator()),
                (done, terminal) ->
                    terminal.line(
                        "Removed ",
                        done.removed(),
                        " witnesses, approved by ",
                        done.approvedBy(),
                        "."));
            return ExitStatus.DONE;
          });
    }
  }
}
