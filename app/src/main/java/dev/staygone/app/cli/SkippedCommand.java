package dev.staygone.app.cli;

import dev.staygone.reconcile.SkippedEntries;
import dev.staygone.spi.SkipReason;
import dev.staygone.spi.internal.EnumNames;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "skipped",
    description = "List a source now, and show what it leaves out, why, and what to do.")
final class SkippedCommand extends BaseCommand {
  @Parameters(paramLabel = "SOURCE", description = "Its name in the config.")
  private String source;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most to name for each reason. Default: 20.")
  private int limit = 20;

  /** The command's result. */
  record SkippedList(List<SkippedEntries> skipped) {}

  @Override
  public Integer call() {
    return withOperations(
        operations -> {
          show(new SkippedList(operations.sources().skipped(source, limit)), SkippedCommand::print);
          return ExitStatus.DONE;
        });
  }

  /** The counts on one line, with the command that names what they count. */
  static String summary(String source, Map<SkipReason, Long> counts) {
    return counts.entrySet().stream()
            .map(count -> count.getValue() + " " + inWords(count.getKey()))
            .collect(Collectors.joining(", "))
        + ". See: staygone skipped "
        + source;
  }

  static String noTextSummary(String source, long count) {
    return "%d %s. See: staygone list %s --state no_text"
        .formatted(count, count == 1 ? "document" : "documents", source);
  }

  private static void print(SkippedList list, Terminal terminal) {
    if (list.skipped().isEmpty()) {
      terminal.line("Nothing is skipped.");
    }
    for (SkippedEntries entries : list.skipped()) {
      terminal.line(entries.count(), " ", inWords(entries.reason()), ". ", entries.nextStep());
      entries.ids().forEach(id -> terminal.line("  ", id));
      if (entries.count() > entries.ids().size()) {
        terminal.line("  and ", entries.count() - entries.ids().size(), " more");
      }
    }
  }

  private static String inWords(SkipReason reason) {
    return EnumNames.of(reason).replace('_', ' ');
  }
}
