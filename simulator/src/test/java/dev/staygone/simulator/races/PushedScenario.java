package dev.staygone.simulator.races;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.staygone.ledger.PushedChange;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.simulator.SeededRandom;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pushed source, whose writers read a table of their own and send what they saw, late. */
final class PushedScenario implements Scenario {
  private static final String NAME = "shop";
  private static final String TRUSTED = "admin";

  private final SimInstallation site;
  private final Scheduler scheduler;
  private final SeededRandom random;
  private final RegisteredSource.Pushed mirror;
  private final PushedOracle oracle;
  private final Map<String, Upstream> table = new LinkedHashMap<>();
  private final List<Intent.Send> sent = new ArrayList<>();

  /** A row of the writers' table. Its page is null once it is deleted. */
  private record Upstream(long generation, @Nullable SimContent page) {}

  PushedScenario(SimInstallation site) {
    this.site = site;
    this.scheduler = site.scheduler;
    this.random = scheduler.dice;
    int first = random.between(1, 990);
    for (int n = random.between(2, 4); n > 0; n--) {
      String id = "shop-%03d".formatted(first + n);
      table.put(id, new Upstream(1, SimContent.random(random, id, 1)));
    }
    mirror =
        new RegisteredSource.Pushed(
            site.ledger.source(NAME, false, site.policy()),
            SimInstallation.WINDOW,
            Set.of(TRUSTED));
    oracle = new PushedOracle(site.observed, List.copyOf(table.keySet()));
    site.add(mirror, oracle::committed);
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String someId() {
    List<String> ids = List.copyOf(table.keySet());
    return random.chance(0.5) ? ids.get(0) : random.pick(ids);
  }

  @Override
  public void stir() {
    String id = someId();
    Upstream row = requireNonNull(table.get(id));
    long next = row.generation() + 1;
    // Some tables count a deletion as a change and some do not, which makes it tie with a write.
    Upstream changed =
        row.page() != null && random.chance(0.5)
            ? new Upstream(random.pick(List.of(row.generation(), next)), null)
            : new Upstream(next, SimContent.random(random, id, next));
    scheduler.log("the writers' table has " + id + " " + changed);
    table.put(id, changed);
  }

  @Override
  public void startJob() {
    if (!sent.isEmpty() && random.chance(0.2)) {
      Intent.Send old = random.pick(sent);
      scheduler.start("replay", job -> send(job, new Intent.Send(old.trusted(), old.pushes())));
      return;
    }
    scheduler.start(
        "writer",
        job -> {
          List<PushedChange> pushes =
              Stream.generate(this::someId)
                  .limit(random.between(1, 3))
                  .distinct()
                  .map(this::read)
                  .toList();
          Intent.Send batch = new Intent.Send(random.chance(0.6), pushes);
          scheduler.slowStep("has read its table");
          sent.add(batch);
          send(job, batch);
        });
  }

  private PushedChange read(String id) {
    Upstream row = requireNonNull(table.get(id));
    Long generation = random.chance(0.08) ? null : row.generation();
    if (row.page() == null) {
      return new PushedChange.Delete(id, generation);
    }
    // Now and then a writer renders the same generation differently.
    SimContent content =
        random.chance(0.05) ? SimContent.random(random, id + "'", row.generation()) : row.page();
    return new PushedChange.Write(
        id,
        generation,
        mirror.ledger().encode(content.picture(), content.readers()),
        random.chance(0.6),
        null);
  }

  private void send(Job job, Intent.Send batch) {
    String writer = batch.trusted() ? TRUSTED : "importer";
    scheduler.log(
        batch.pushes().stream()
            .map(PushedScenario::describe)
            .collect(joining(", ", writer + " sends ", "")));
    job.intend(batch);
    site.operations()
        .sources()
        .apply(
            NAME,
            writer,
            rows -> batch.pushes().forEach(rows::add),
            report -> {
              oracle.reported(batch, report.records());
              return true;
            });
  }

  private static String describe(PushedChange push) {
    String kind =
        push instanceof PushedChange.Write write
            ? (write.recreate() ? "recreate " : "write ")
            : "delete ";
    return kind + push.id() + " at " + push.generation();
  }

  /** Each row was judged when it came, so there is nothing to catch up on. */
  @Override
  public void settle() {}
}
