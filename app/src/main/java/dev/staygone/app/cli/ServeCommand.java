package dev.staygone.app.cli;

import dev.staygone.app.Installation;
import dev.staygone.app.api.ApiServer;
import dev.staygone.app.config.Config;
import dev.staygone.engine.Service;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Progress;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Run sync, reconciliation, delivery and pages unattended, and serve the API.")
final class ServeCommand extends Action {
  private static final Duration LONGEST_STOP = Duration.ofSeconds(25);

  @Option(names = "--port", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}")
  private int port = 8080;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "Default: ${DEFAULT-VALUE}. Put TLS in front of any other.")
  private String host = "127.0.0.1";

  record Listening(String url) {}

  @Override
  public Integer call() throws InterruptedException {
    if (port < 0 || port > 65_535) {
      throw Problem.badInput("The port must be from 0 to 65535.", "Leave --port out to use 8080.");
    }
    Service.Log log = log();
    CountDownLatch stop = new CountDownLatch(1);
    CountDownLatch stopped = new CountDownLatch(1);
    Config config = config();
    try (Installation installation =
            Installation.open(config, surroundings().clock(), Progress.NONE, this::warn);
        Service service = installation.service(log);
        ApiServer server = new ApiServer(installation, service.engine(), log)) {
      installation.engine().delivery().checkVectorSizes();
      int bound = server.start(host, port);
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stopCleanly(stop, stopped)));
      service.start();
      show(
          new Listening("http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + bound),
          (at, screen) -> screen.line("Listening on ", at.url()));
      installation.engine().status().warnings().forEach(log::warn);
      if (config.tokens().isEmpty()) {
        log.warn("No token is set, so the API lets no one in. Add one under tokens.");
      }
      stop.await();
    }
    log.info("Stopped.");
    stopped.countDown();
    return Exit.DONE;
  }

  /** Java would report a stop by signal as a failure. */
  private static void stopCleanly(CountDownLatch stop, CountDownLatch stopped) {
    stop.countDown();
    try {
      Runtime.getRuntime()
          .halt(
              stopped.await(LONGEST_STOP.toSeconds(), TimeUnit.SECONDS) ? Exit.DONE : Exit.FAILED);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Service.Log log() {
    Screen screen = new Screen(surroundings().err());
    Clock clock = surroundings().clock();
    return new Service.Log() {
      @Override
      public void info(String line) {
        screen.line(clock.instant(), " INFO ", line);
      }

      @Override
      public void warn(String line) {
        screen.line(clock.instant(), " WARN ", line);
      }
    };
  }
}
