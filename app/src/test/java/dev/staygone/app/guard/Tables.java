package dev.staygone.app.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A database in which each test guards a table of its own, under a source of the same name. */
final class Tables {
  final Shop shop;
  final Client owner;
  final Client job;
  private final Home home;
  private final Map<String, String> sources = new LinkedHashMap<>();

  Tables(Home home) {
    this.home = home;
    shop = new Shop(home, "", "");
    owner = home.own(new Client(shop.database.urlAs(shop.owner)));
    job = writer();
    owner.run(
        "alter default privileges grant all on tables to %s; alter default privileges grant all on sequences to %1$s"
            .formatted(shop.job));
  }

  Client writer() {
    return home.own(new Client(shop.database.urlAs(shop.job)));
  }

  /** Guards a table with the columns id, name and generation. */
  void plain(String name, String... options) {
    owner.run("create table " + name + " (id text primary key, name text, generation bigint)");
    guard(name, "table: " + name + ", guard: {generation: generation}", options);
  }

  void guard(String name, String keys, String... options) {
    sources.put(
        name,
        "  %s: {type: postgres, url: \"%s\", text: [name], feed_every: off, %s}"
            .formatted(name, shop.database.urlAs(shop.owner), keys));
    home.configure("sinks: {}", "sources:", String.join("\n", sources.values()));
    home.json(
        0,
        Stream.concat(Stream.of("guard", "install", name), Stream.of(options))
            .toArray(String[]::new));
  }

  /** Approves all that the guard holds, which must be something. */
  void approve(String name) {
    home.json(0, "guard", "status", name);
    assertThat(home.json(0, "review", "approve", "--all", "--source", name).get("decided").asInt())
        .isPositive();
  }

  /** Each row, as in "garden 11". */
  List<String> rows(String table) {
    return job.query("select id, generation from " + table + " order by id");
  }

  static String upsert(String table, String rows) {
    return Shop.upsert(rows).replace("categories", table);
  }
}
