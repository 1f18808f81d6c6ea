package dev.staygone.app.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(name = "completion", description = "Print a completion script for bash and zsh.")
final class CompletionCommand extends BaseCommand {
  record Completion(String script) {}

  @Override
  public Integer call() {
    String script = AutoComplete.bash("staygone", root().commandLine(null));
    show(
        new Completion(script),
        (completion, terminal) -> context().out().print(completion.script()));
    return ExitStatus.DONE;
  }
}
