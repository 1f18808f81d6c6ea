package dev.staygone.app.guard;

import dev.staygone.app.Home;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;

/**
 * A folder of documents, and a guarded table of their chunks that a job with a role of its own
 * writes.
 */
final class Handbook {
  static final String COLUMNS =
      "id uuid primary key default gen_random_uuid(), tenant text default 'a', body text, meta jsonb, embedding real[]";

  final Shop roles;
  private final Home home;

  Handbook(Home home, String columns, String sourceKeys) {
    this.home = home;
    roles = new Shop(home, "", "");
    roles.as(
        roles.owner,
        "create table chunks (%s); grant all on chunks to %s".formatted(columns, roles.job));
    for (int n = 0; n < 8; n++) {
      publish(n);
      index(n);
    }
    home.configure(
        "sources:",
        "  docs: {type: folder, path: handbook%s}".formatted(sourceKeys),
        "sinks:",
        "  theirs: {type: pgvector, url: \"%s\", managed: deletions, table: chunks, text_column: body, metadata_column: meta, id_field: source, id_prefix: handbook/, filter: {tenant: a}}"
            .formatted(roles.database.urlAs(roles.owner)));
  }

  Handbook guarded(String... flags) {
    home.json(0, "sync");
    home.json(
        0,
        Stream.concat(Stream.of("guard", "install", "docs", "--sink", "theirs"), Stream.of(flags))
            .toArray(String[]::new));
    return this;
  }

  static String paragraph(int n, int part) {
    return "Part %d of policy MARK%dX says that every visitor signs the book at door %d before lunch."
        .formatted(part, n, 7 * n + part);
  }

  void publish(int n) {
    home.write("handbook/" + n + ".md", paragraph(n, 1) + "\n\n" + paragraph(n, 2));
  }

  void withdraw(int n) {
    try {
      Files.deleteIfExists(home.folder.resolve("handbook/" + n + ".md"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String row(int n, String text) {
    return "('%s', jsonb_build_object('source', 'handbook/%d.md', 'indexed_at', clock_timestamp()), '{0.1, %2$d}')"
        .formatted(text, n);
  }

  static String insert(int n) {
    return "insert into chunks (body, meta, embedding) values "
        + row(n, paragraph(n, 1))
        + ", "
        + row(n, paragraph(n, 2));
  }

  /** Replaces a document's chunks, as a pipeline does, and returns the notices. */
  List<String> index(int n) {
    return job(
        "delete from chunks where meta ->> 'source' = 'handbook/%d.md'; %s"
            .formatted(n, insert(n)));
  }

  List<String> job(String sql) {
    return roles.as(roles.job, sql);
  }

  int rows(int n) {
    return roles
        .query(
            "select 1 from chunks where embedding = '{0.1, %1$d}' and meta ->> 'source' = 'handbook/%1$d.md'"
                .formatted(n))
        .size();
  }

  int held() {
    return home.json(0, "guard", "status", "docs", "--sink", "theirs").get("held").asInt();
  }

  List<String> rejected() {
    return home.json(0, "rejections", "docs").get("rejections").findValuesAsText("id");
  }
}
