package dev.staygone.bench;

import dev.staygone.app.json.Json;
import dev.staygone.fixtures.wiki.Call;
import dev.staygone.fixtures.wiki.Loopback;
import dev.staygone.fixtures.wiki.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The reference job: a wiki over HTTP that loses 0.1% of its pages, and then 1%. */
final class ReferenceBenchmark implements Measurement {
  private static final int PAGE = 200;
  private static final String SOURCE =
      """
      {type: http, base_url: "%s", reconcile: {max_delete_floor: 0},
        list: {url: "/pages?from=0", items: /items, id: /id, version: /version, next: /next},
        fetch: {url: "/pages/{id}", text: /body, version: /version}}""";

  /** What an export of nothing but IDs gives each record, so that the wiki can take its place. */
  private static final String VERSION = "-";

  private volatile int deleted;

  @Override
  public String name() {
    return "reference";
  }

  @Override
  public void print(Setup setup, Consumer<String> lines) {
    lines.accept(
        "| pages removed | status | deleted | list calls | probes | took | peak memory | the same calls alone | ratio of times |");
    lines.accept("|--:|---|--:|--:|--:|--:|--:|--:|--:|");
    setup
        .inFolder(folder -> measure(new IdExport(folder, Math.max(1000, setup.rows()))))
        .forEach(lines);
  }

  private List<String> measure(IdExport mirror) {
    try (Loopback wiki = new Loopback(call -> answer(call, mirror.rows))) {
      mirror.configure(SOURCE.formatted(wiki.url()));
      deleted = 0;
      String usual = pass(wiki, mirror, mirror.rows / 1000, "ok");
      requireDeleted(mirror);
      return List.of(usual, pass(wiki, mirror, mirror.rows / 100, "halted"));
    }
  }

  private String pass(Loopback wiki, IdExport mirror, int removed, String status) {
    deleted = Math.addExact(deleted, removed);
    wiki.forgetCalls();
    Product.Ended pass = Product.run(mirror.folder, "reconcile");
    int found = pass.report().path("deleted").asInt();
    IdExport.require(
        pass.report().path("status").asText().equals(status)
            && found == (status.equals("ok") ? removed : 0),
        pass);
    List<Call> calls = wiki.calls();
    long lists = calls.stream().filter(call -> call.key().equals("/pages")).count();
    double alone = Comparison.Round.time(() -> replay(wiki, calls)) / 1e9;
    return String.format(
        Locale.ROOT,
        "| %,d | %s | %,d | %,d | %,d | %.1f s | %d MiB | %.1f s | %.2f |",
        removed,
        status,
        found,
        lists,
        calls.size() - lists,
        pass.seconds(),
        pass.peakMib(),
        alone,
        pass.seconds() / alone);
  }

  private void requireDeleted(IdExport mirror) {
    Process list = Product.start(mirror.folder, 128, "list", "wiki", "--state=deleted", "--json");
    try {
      List<Integer> numbers =
          Json.MAPPER.readTree(list.getInputStream()).findValuesAsText("id").stream()
              .map(IdExport::numberOf)
              .sorted()
              .toList();
      IdExport.require(
          numbers.equals(IntStream.range(0, deleted).boxed().toList()), "other pages were deleted");
      list.onExit().join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One after another, reading each answer and doing nothing with it. */
  private static void replay(Loopback wiki, List<Call> calls) {
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    for (Call call : calls) {
      client
          .sendAsync(
              HttpRequest.newBuilder(URI.create(wiki.url() + call.target())).build(),
              HttpResponse.BodyHandlers.ofByteArray())
          .join();
    }
  }

  private Reply answer(Call call, int rows) {
    if (!call.key().equals("/pages")) {
      return IdExport.numberOf(call.key()) < deleted
          ? Reply.status(404)
          : Reply.json(
              Map.of(
                  "id", call.key().substring("/pages/".length()), "body", "", "version", VERSION));
    }
    int from = Math.max(deleted, Integer.parseInt(call.query().getOrDefault("from", "0")));
    int to = Math.min(rows, from + PAGE);
    String items =
        IntStream.range(from, to)
            .mapToObj(
                number ->
                    "{\"id\":\"" + IdExport.id(number) + "\",\"version\":\"" + VERSION + "\"}")
            .collect(Collectors.joining(","));
    return Reply.of(
        200,
        "{\"items\":["
            + items
            + "],\"next\":"
            + (to < rows ? "\"/pages?from=" + to + "\"" : "null")
            + "}");
  }
}
