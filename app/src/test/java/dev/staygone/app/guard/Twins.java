package dev.staygone.app.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import dev.staygone.app.operations.Installation;
import dev.staygone.engine.DeliveryMode;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.PushedChange;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.operations.Operations;
import dev.staygone.review.ReviewFilter;
import dev.staygone.review.ReviewItem;
import dev.staygone.review.ReviewKey;
import dev.staygone.spi.Body;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pushed source beside a guarded table. Each step goes to both, which must agree on its outcome
 * and on what they keep.
 *
 * <p>A step is {@code write ID GENERATION NAME [admin] [marker] [under PARENT GENERATION]}, {@code
 * resume}, or one of {@code delete}, {@code erase}, {@code approve} and {@code dismiss} with an ID.
 */
final class Twins {
  private static final Operator OPERATOR = new Operator("test", null);
  private static final String STOP = "stop: {hold_growth_runs: 1000000, max_backwards: 1}";

  private final Home home;
  private final Client admin;
  private final Client job;
  private final Client superuser;
  private final String guardSchema;
  private final Operations operations;
  private final SourceLedger catalog;

  Twins(Home home) {
    this.home = home;
    Shop shop = new Shop(home, ", parent text, seen bigint", "");
    home.configure(
        "sinks: {}",
        "sources:",
        "  catalog: {type: push, recreate_writers: [admin], " + STOP + "}",
        "  shop: {type: postgres, url: \"%s\", table: categories, text: [name], feed_every: off, %s,"
            .formatted(shop.database.urlAs(shop.owner), STOP),
        "    guard: {generation: generation, recreate_roles: [%s], parent: parent, parent_generation: seen, on_pause: refuse}}"
            .formatted(shop.admin));
    home.json(0, "guard", "install", "shop");
    admin = home.own(new Client(shop.database.urlAs(shop.admin)));
    job = home.own(new Client(shop.database.urlAs(shop.job)));
    superuser = home.own(new Client(shop.database.url()));
    guardSchema =
        superuser.query("select nspname from pg_namespace where nspname like 'staygone%'").get(0);
    Installation installation = home.open();
    operations = installation.operations(DeliveryMode.NONE);
    catalog = installation.engine().sources().named("catalog").ledger();
  }

  /** Returns the outcome, with the condition of any pause after it. */
  String step(String step) {
    List<String> words = List.of(step.split(" "));
    String outcome =
        switch (words.get(0)) {
          case "write" -> write(words);
          case "delete" -> delete(words.get(1));
          case "erase" -> erase(words.get(1));
          case "resume" -> resume();
          default -> decide(words.get(0).equals("approve"), words.get(1));
        };
    if (words.size() > 1) {
      assertThat(generationOf(words.get(1)))
          .as("the row's generation")
          .isEqualTo(liveGeneration(words.get(1)));
    }
    assertThat(superuser.query("select condition from " + guardSchema + ".pause"))
        .as("the pause")
        .isEqualTo(pause().stream().toList());
    return outcome + pause().map(condition -> ", paused: " + condition).orElse("");
  }

  Optional<String> pause() {
    return catalog
        .read(tx -> tx.state().pause())
        .map(pause -> pause.condition().name().toLowerCase(Locale.ROOT));
  }

  Optional<Long> generationOf(String id) {
    return job.query("select generation from categories where id = '" + id + "'").stream()
        .map(Long::valueOf)
        .findFirst();
  }

  boolean isHeld(String id) {
    return catalog.read(tx -> !tx.holds().of(catalog.keyOf(id)).isEmpty());
  }

  private Optional<Long> liveGeneration(String id) {
    return catalog.read(tx -> tx.records().find(List.of(catalog.keyOf(id)))).values().stream()
        .filter(LedgerRecord::isLive)
        .map(LedgerRecord::generation)
        .findFirst();
  }

  private String write(List<String> words) {
    String id = words.get(1);
    Long generation = number(words.get(2));
    int under = words.indexOf("under");
    PushedChange.Parent parent =
        under < 0
            ? null
            : new PushedChange.Parent(words.get(under + 1), number(words.get(under + 2)));
    Long seen = parent == null ? null : parent.generation();
    boolean marker = words.contains("marker");

    Client.Seen saw =
        (words.contains("admin") ? admin : job)
            .attempt(
                "select set_config('staygone.recreate', '%s', true); ".formatted(marker ? "on" : "")
                    + Shop.upsert(
                        "('%s', '%s', %s, %s, %s)"
                            .formatted(
                                id,
                                words.get(3),
                                generation,
                                parent == null ? null : "'" + parent.id() + "'",
                                seen))
                    + ", parent = excluded.parent, seen = excluded.seen");
    String inTable =
        !saw.error().isEmpty()
            ? saw.message().contains("is paused") ? "refused" : saw.message()
            : saw.count() == 1
                ? "accepted" + String.join("", saw.refusals())
                : String.join(" and ", saw.refusals());

    // In a table, the generation at which a parent was read is part of the row.
    RecordContent content =
        new RecordContent(
            "", Body.NONE, Map.of("name", words.get(3), "seen", String.valueOf(seen)));
    String inLedger =
        push(
            words.contains("admin") ? "admin" : "job",
            new PushedChange.Write(
                id, generation, catalog.encode(content, Readers.EVERYONE), marker, parent));
    assertThat(inTable).as("the outcome").isEqualTo(inLedger);
    return inTable;
  }

  private static @Nullable Long number(String word) {
    return word.equals("null") ? null : Long.valueOf(word);
  }

  private String push(String writer, PushedChange change) {
    return operations
        .sources()
        .admit(
            "catalog",
            writer,
            batch -> batch.add(change),
            report ->
                report.counts().refused() > 0
                    ? "refused"
                    : report
                        .records()
                        .findFirst()
                        .map(one -> (one.outcome() + ": " + one.reason()).toLowerCase(Locale.ROOT))
                        .orElse("accepted"));
  }

  private String delete(String id) {
    liveGeneration(id)
        .ifPresent(generation -> push("job", new PushedChange.Delete(id, generation + 1)));
    return job.run("delete from categories where id = '" + id + "'").count() == 1
        ? "deleted"
        : "nothing";
  }

  /** Staygone never deletes from a source, so the application does that first. */
  private String erase(String id) {
    delete(id);
    home.json(0, "erase", "catalog", id);
    home.json(0, "erase", "shop", id);
    return "erased";
  }

  private String resume() {
    operations.sources().resume("catalog", OPERATOR);
    operations.sources().resume("shop", OPERATOR);
    return "resumed";
  }

  private String decide(boolean approve, String id) {
    compareQueues();
    List<String> keys =
        holds(null)
            .filter(item -> id.equals(item.id()))
            .map(item -> item.key().toString())
            .toList();
    keys.forEach(
        key ->
            assertThat(operations.review().decide(approve, List.of(key), OPERATOR).problems())
                .isEmpty());
    return keys.isEmpty()
        ? "nothing"
        : generationOf(id).map(generation -> "live at " + generation).orElse("absent");
  }

  private Stream<ReviewItem> holds(@Nullable String source) {
    return operations
        .review()
        .list(new ReviewFilter(source, ReviewKey.Kind.HOLD, null, null, null), null);
  }

  void compareQueues() {
    operations.guards().status("shop", null);
    assertThat(holds("shop").map(item -> item.id() + " " + item.reason()))
        .as("the holds")
        .containsExactlyInAnyOrderElementsOf(
            holds("catalog").map(item -> item.id() + " " + item.reason()).toList());
  }

  void compareLogs() {
    compareQueues();
    assertThat(log("shop")).isNotEmpty().containsExactlyInAnyOrderElementsOf(log("catalog"));
  }

  private List<String> log(String source) {
    return home.json(0, "rejections", source)
        .get("rejections")
        .valueStream()
        .map(
            one ->
                Stream.of("id", "reason", "generation", "witness_generation", "live_generation")
                    .map(field -> one.path(field).asText())
                    .toList()
                    .toString())
        .toList();
  }
}
