package dev.staygone.app.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The commands about a source's feed. */
@Command(
    name = "feed",
    description = "Remove what a feed keeps at its source.",
    subcommands = FeedCommands.Drop.class)
final class FeedCommands {
  @Command(
      name = "drop",
      description = "Remove a feed's replication slot or the like, and forget its position.")
  static final class Drop extends BaseCommand {
    @Parameters(paramLabel = "SOURCE")
    private String source;

    @Mixin private OperatorOptions options;

    @Override
    public Integer call() {
      return withOperations(
          operations -> {
            show(
                operations.sources().dropFeed(source, options.operator()),
                (drop, terminal) -> {
                  terminal.line(
                      drop.source(),
                      drop.removed()
                          ? ": removed what the feed kept at the source"
                          : ": the feed kept nothing at the source",
                      ", and forgot its position.");
                  if (drop.restarts()) {
                    terminal.line(
                        "The next sync starts it again and reconciles in full. To prevent that, first set feed_every: off");
                  }
                });
            return ExitStatus.DONE;
          });
    }
  }
}
