package dev.staygone.app.cli;

import dev.staygone.app.demo.Demo;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = "Try Staygone on a small wiki of its own. It needs no config or network.")
final class DemoCommand extends BaseCommand {
  @Option(names = "--port", paramLabel = "N", description = "Default: any free one.")
  private int port;

  @Override
  public Integer call() throws InterruptedException {
    ServeCommand.checkPort(port);
    Shutdown shutdown = new Shutdown();
    try (Demo demo = new Demo(context().clock(), new ServiceLog(context()), port)) {
      shutdown.listen();
      show(
          new ServeCommand.Listening(demo.link()),
          (at, terminal) -> {
            terminal.line("The demo is running. Open this link, which signs you in:");
            terminal.line("  ", at.url());
            terminal.line("Ctrl-C stops it, and removes its temporary folder.");
          });
      shutdown.await();
    }
    shutdown.done();
    return ExitStatus.DONE;
  }
}
