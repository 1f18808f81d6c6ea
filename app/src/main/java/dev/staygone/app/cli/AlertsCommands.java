package dev.staygone.app.cli;

import dev.staygone.alert.AlertSender;
import dev.staygone.app.json.Lists;
import dev.staygone.spi.Advice;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands about pagers. */
@Command(name = "alerts", description = "Try the pagers.", subcommands = AlertsCommands.Trial.class)
final class AlertsCommands {
  @Command(name = "test", description = "Send a trial page, and then its resolution.")
  static final class Trial extends BaseCommand {
    @Parameters(arity = "0..1", paramLabel = "PAGER", description = "Default: every pager.")
    private @Nullable String pager;

    @Override
    public Integer call() {
      return withOperations(
          operations -> {
            Map<String, AlertSender.Trial> trials = operations.status().testPagers(pager);
            show(
                new Lists.TrialList(trials),
                (list, terminal) ->
                    list.pagers()
                        .forEach(
                            (name, trial) ->
                                terminal.line(name, trial.sent() ? ": sent" : ": not sent")));
            List<Advice> problems =
                trials.values().stream()
                    .flatMap(trial -> Stream.ofNullable(trial.problem()))
                    .toList();
            problems.forEach(this::warn);
            return ExitStatus.of(problems);
          });
    }
  }
}
