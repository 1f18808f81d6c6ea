package dev.staygone.app.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.staygone.app.BatchRows;
import dev.staygone.app.config.Token;
import dev.staygone.app.console.ConsoleResponse;
import dev.staygone.app.console.ConsoleRoute;
import dev.staygone.app.console.Link;
import dev.staygone.app.json.Json;
import dev.staygone.engine.RunReport;
import dev.staygone.operations.Operations;
import dev.staygone.reconcile.PassReport;
import dev.staygone.search.SearchRequest;
import dev.staygone.search.Viewer;
import dev.staygone.spi.Problem;
import dev.staygone.spi.internal.EnumNames;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a visitor can try. Each step acts on the wiki or the engine, and reports what the engine
 * then says.
 */
public final class Tour {
  static final Link START = new Link("/demo", "Demo");

  private static final String DOOMED = "handbook/parking-permits";
  private static final String PERSONAL = "handbook/sick-note-4711";
  private static final String WRITER = "nightly-job";

  private final DemoWiki wiki;
  private final Operations operations;
  private final Map<Step, List<String>> results = new EnumMap<>(Step.class);

  /** The buttons. */
  public enum Step {
    DELETE,
    POLL,
    RECONCILE,
    REPLAY,
    CUT,
    REPAIR,
    ARCHIVE,
    RESYNC
  }

  /** What each step said when it was last taken. */
  public record Page(Map<Step, List<String>> results, String personal) {
    public List<String> of(Step step) {
      return results.getOrDefault(step, List.of());
    }
  }

  /** One row of a batch, as a writer would send it. */
  private record Row(
      String id, @Nullable Long generation, String op, boolean recreate, @Nullable String text) {}

  Tour(DemoWiki wiki, Operations operations) {
    this.wiki = wiki;
    this.operations = operations;
    wiki.put(DOOMED, "Parking permits", "Parking is free for everyone.", null);
    wiki.put(PERSONAL, "Sick note", "Employee 4711 was away with a migraine.", null);
    push(
        List.of(
            write("garden", 11L, false), write("seasonal", 7L, false), write("gifts", 8L, false)));
    push(List.of(delete("seasonal", 9), delete("gifts", 9)));
    operations.sources().sync(null);
  }

  List<ConsoleRoute> screens() {
    return List.of(
        ConsoleRoute.get(
            START.path(),
            Token.Role.OPERATOR,
            request -> new ConsoleResponse.View("demo", START.path(), page())),
        ConsoleRoute.post(
            START.path() + "/{step}",
            Token.Role.OPERATOR,
            request -> {
              Step step =
                  EnumNames.parse(Step.class, request.path("step"))
                      .orElseThrow(
                          () -> Problem.notFound("The demo has no such step.", "Use its buttons."));
              take(step);
              return new ConsoleResponse.Redirect(START.path() + "#" + EnumNames.of(step));
            }));
  }

  private synchronized Page page() {
    return new Page(Map.copyOf(results), PERSONAL);
  }

  private synchronized void take(Step step) {
    results.put(
        step,
        switch (step) {
          case DELETE ->
              List.of("Pages removed from the wiki: " + wiki.remove(DOOMED) + ".", hits("parking"));
          case POLL -> describe(operations.sources().poll("wiki"), hits("parking"));
          case RECONCILE ->
              describe(operations.sources().reconcile("wiki", false), hits("parking"));
          case REPLAY ->
              push(
                  List.of(
                      write("garden", 12L, false),
                      write("seasonal", 7L, false),
                      write("gifts", 10L, true),
                      write("outlet", null, false)));
          case CUT, REPAIR -> {
            wiki.cutListing(step == Step.CUT);
            yield reconcile();
          }
          case ARCHIVE -> {
            wiki.cutListing(false);
            wiki.remove("apollo/");
            yield reconcile();
          }
          case RESYNC -> describe(operations.sources().reconcile("wiki", false), hits("migraine"));
        });
  }

  private List<String> reconcile() {
    RunReport report = operations.sources().reconcile("wiki", false);
    return describe(
        report,
        "Live records: "
            + requireNonNull(operations.status().current().sources().get("wiki")).live()
            + ".");
  }

  private static List<String> describe(RunReport report, String last) {
    RunReport.Source run = requireNonNull(report.sources().get("wiki"));
    List<String> lines =
        new ArrayList<>(
            List.of("Status " + EnumNames.of(run.status()) + ": " + run.counts().inWords() + "."));
    PassReport pass = run.reconcile();
    if (pass != null) {
      lines.add(
          "Listed: %d. Candidates: %d. Cap: %d."
              .formatted(pass.listed(), pass.candidates(), pass.cap()));
    }
    run.problems().forEach(problem -> lines.add(problem.cause()));
    lines.add(last);
    return lines;
  }

  private String hits(String word) {
    return "Hits of a search for “"
        + word
        + "”: "
        + operations
            .records()
            .search(word, Viewer.UNRESTRICTED, SearchRequest.DEFAULT_LIMIT)
            .hits()
            .size()
        + ".";
  }

  private static Row write(String id, @Nullable Long generation, boolean recreate) {
    return new Row(id, generation, "upsert", recreate, "The " + id + " category.");
  }

  private static Row delete(String id, long generation) {
    return new Row(id, generation, "delete", false, null);
  }

  private List<String> push(List<Row> rows) {
    byte[] body = Json.text(Map.of("records", rows)).getBytes(UTF_8);
    return operations
        .sources()
        .apply(
            "shop",
            WRITER,
            BatchRows.inBody(new ByteArrayInputStream(body), rows.size()),
            report -> {
              List<String> lines =
                  new ArrayList<>(
                      List.of(
                          "Status "
                              + EnumNames.of(report.status())
                              + ": "
                              + report.counts().inWords()
                              + "."));
              report
                  .records()
                  .forEach(
                      one ->
                          lines.add(
                              one.id()
                                  + " was "
                                  + EnumNames.of(one.outcome())
                                  + (one.reason() == null ? "" : ": " + one.reason().explanation())
                                  + "."));
              Optional.ofNullable(report.pause()).ifPresent(pause -> lines.add(pause.cause()));
              return lines;
            });
  }
}
