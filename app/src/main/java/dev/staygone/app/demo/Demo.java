package dev.staygone.app.demo;

import dev.staygone.app.api.ApiServer;
import dev.staygone.app.config.Config;
import dev.staygone.app.console.Console;
import dev.staygone.app.operations.Installation;
import dev.staygone.app.operations.LocalService;
import dev.staygone.engine.Service;
import dev.staygone.spi.Problem;
import dev.staygone.work.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.io.file.PathUtils;

/** The wiki, the engine, its service and the console, in a temporary folder. */
public final class Demo implements AutoCloseable {
  private static final String CONFIG =
      """
      sources:
        wiki:
          type: http
          base_url: http://127.0.0.1:%d
          list: {url: "/pages?space={partition}", partitions: %s, items: /items, id: /id, version: /version}
          changes: {url: "/changes?updated_after={cursor}", items: /items, id: /id, updated: /updated}
          fetch: {url: "/page?id={id}", text: /body, title: /title, version: /version, readers: /readers}
        shop: {type: push, recreate_writers: [nightly-job]}
      tokens:
        visitor: {secret: "%s", role: operator}
      """;

  private final Deque<AutoCloseable> owned = new ArrayDeque<>();
  private final String link;

  public Demo(Clock clock, Service.Log log, int port) {
    try {
      Path folder = Files.createTempDirectory("staygone-demo-");
      owned.push(() -> PathUtils.deleteDirectory(folder));
      DemoWiki wiki = own(new DemoWiki(clock));
      String secret = UUID.randomUUID().toString();
      Path file =
          Files.writeString(
              folder.resolve("staygone.yaml"),
              CONFIG.formatted(wiki.port(), DemoWiki.SPACES, secret));
      Installation installation =
          own(
              Installation.open(
                  Config.read(file, Map.of(), clock),
                  clock,
                  Progress.NONE,
                  advice -> log.warn(advice.cause())));
      LocalService service = own(installation.service(log));
      // The tour delivers inline, so that a step's figures include its deliveries.
      Tour tour = new Tour(wiki, installation.inlineOperations());
      Console console = new Console(service.operations(), log).withTour(Tour.START, tour.screens());
      int bound = own(new ApiServer(service.operations(), log, console)).start("127.0.0.1", port);
      service.start();
      link = "http://127.0.0.1:" + bound + "/enter?token=" + secret;
    } catch (IOException e) {
      close();
      throw Problem.failed(
          "The demo could not start: " + e.getMessage() + ".",
          "Check that the temporary folder has room.",
          e);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  /** A link that signs the visitor in. */
  public String link() {
    return link;
  }

  @Override
  public void close() {
    while (!owned.isEmpty()) {
      try {
        owned.pop().close();
      } catch (Exception e) {
        throw Problem.of(e);
      }
    }
  }
}
