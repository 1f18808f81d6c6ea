package dev.staygone.bench;

import dev.staygone.app.operations.Installation;
import dev.staygone.fixtures.TestPostgres;
import dev.staygone.fixtures.TestServers;
import dev.staygone.fixtures.wiki.FakeWiki;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.reconcile.tables.Buckets;
import dev.staygone.reconcile.tables.PassLog;
import dev.staygone.storage.LocalFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;

/** A pass over a distant source with no rate limit, by three workers against one. */
final class WorkersBenchmark implements Measurement {
  private static final int PAGES = 2400;
  private static final int PAGE = 5;
  private static final Duration LATENCY = Duration.ofMillis(500);
  private static final Duration GIVE_UP = Duration.ofMinutes(10);

  @Override
  public String name() {
    return "workers";
  }

  @Override
  public void print(Setup setup, Consumer<String> lines) {
    if (!setup.stores().contains(Setup.Store.POSTGRESQL)
        || System.getenv("STAYGONE_TEST_TEMPORAL") == null) {
      lines.accept("Skipped: it needs STAYGONE_TEST_POSTGRES and STAYGONE_TEST_TEMPORAL.");
      return;
    }
    lines.accept("| one worker | three workers | speed-up |");
    lines.accept("|--:|--:|--:|");
    lines.accept(setup.inFolder(folder -> measure(setup, folder)));
  }

  private static String measure(Setup setup, Path folder) {
    List<Process> workers = new ArrayList<>();
    try (FakeWiki wiki = FakeWiki.start(PAGES);
        TestPostgres ledger = TestPostgres.create();
        TestPostgres journal = TestPostgres.create()) {
      String config =
          """
          ledger: "%s"
          engine: {type: temporal, address: "%s", journal: "%s"}
          hash_key_file: ../hash.key
          signing_key_file: ../signing.key
          sources: {wiki: %s}
          sinks: {}"""
              .formatted(
                  ledger.url(),
                  TestServers.temporal(),
                  journal.url(),
                  wiki.sourceYaml(Map.of("list", FakeWiki.listByBucket(24))));
      try (Installation desk = Setup.install(LocalFiles.folder(folder.resolve("desk")), config)) {
        desk.inlineOperations().sources().sync(null);
        wiki.largestPage(PAGE);
        wiki.beforeReply(call -> Thread.sleep(LATENCY.toMillis()));
        SourceLedger source = desk.engine().sources().named("wiki").ledger();
        join(workers, folder, config);
        double one = medianSeconds(setup, source, wiki);
        join(workers, folder, config);
        join(workers, folder, config);
        double three = medianSeconds(setup, source, wiki);
        return String.format(Locale.ROOT, "| %.1f s | %.1f s | %.2f |", one, three, one / three);
      } finally {
        workers.forEach(Process::destroy);
        workers.forEach(worker -> worker.onExit().join());
      }
    }
  }

  private static void join(List<Process> workers, Path folder, String config) {
    Path machine = folder.resolve("worker" + workers.size());
    LocalFiles.writePrivately(machine.resolve("staygone.yaml"), config);
    workers.add(Product.start(machine, 256, "worker"));
    await(
        () -> {
          try {
            return Files.readString(machine.resolve("worker.log")).contains("Joined Temporal");
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private static double medianSeconds(Setup setup, SourceLedger source, FakeWiki wiki) {
    return DoubleStream.generate(() -> pass(source, wiki).toMillis() / 1e3)
        .limit(setup.rounds())
        .sorted()
        .toArray()[(setup.rounds() - 1) / 2];
  }

  private static Duration pass(SourceLedger source, FakeWiki wiki) {
    wiki.remove(wiki.ids().get(0));
    Instant asked = source.ledger().now();
    source.update(tx -> Buckets.in(tx).demandPass());
    Supplier<Optional<PassLog.Entry>> done =
        () ->
            source.read(transaction -> PassLog.in(transaction).since(asked)).stream()
                .filter(pass -> pass.figures().whole())
                .findFirst();
    await(() -> done.get().isPresent());
    PassLog.Entry pass = done.get().orElseThrow();
    IdExport.require(
        pass.ending() == PassLog.Ending.COMPLETE
            && source.read(ReadTransaction::state).live() == wiki.ids().size(),
        pass);
    return pass.took();
  }

  private static void await(BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      IdExport.require(System.nanoTime() - start < GIVE_UP.toNanos(), "the workers fell silent");
      LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
    }
  }
}
