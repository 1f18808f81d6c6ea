package dev.staygone.app.demo;

import static java.util.Objects.requireNonNull;

import dev.staygone.app.config.Token;
import dev.staygone.app.console.ConsoleResponse;
import dev.staygone.app.console.ConsoleRoute;
import dev.staygone.app.console.Link;
import dev.staygone.engine.Engine;
import dev.staygone.engine.RunReport;
import dev.staygone.ledger.PushedChange;
import dev.staygone.reconcile.PassReport;
import dev.staygone.search.Search;
import dev.staygone.search.Viewer;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import dev.staygone.spi.internal.EnumNames;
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
  private final Engine engine;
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

  Tour(DemoWiki wiki, Engine engine) {
    this.wiki = wiki;
    this.engine = engine;
    wiki.put(DOOMED, "Parking permits", "Parking is free for everyone.", null);
    wiki.put(PERSONAL, "Sick note", "Employee 4711 was away with a migraine.", null);
    push(
        List.of(
            write("garden", 11L, false), write("seasonal", 7L, false), write("gifts", 8L, false)));
    push(List.of(new PushedChange.Delete("seasonal", 9L), new PushedChange.Delete("gifts", 9L)));
    engine.sync(null);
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
          case POLL -> describe(engine.poll("wiki"), hits("parking"));
          case RECONCILE -> describe(engine.reconcile("wiki", false), hits("parking"));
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
          case RESYNC -> describe(engine.reconcile("wiki", false), hits("migraine"));
        });
  }

  private List<String> reconcile() {
    RunReport report = engine.reconcile("wiki", false);
    return describe(
        report,
        "Live records: " + requireNonNull(engine.status().sources().get("wiki")).live() + ".");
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
        + engine.search(word, Viewer.UNRESTRICTED, Search.DEFAULT_LIMIT).hits().size()
        + ".";
  }

  private PushedChange write(String id, @Nullable Long generation, boolean recreate) {
    return new PushedChange.Write(
        id,
        generation,
        engine
            .sources()
            .named("shop")
            .ledger()
            .encode(RecordContent.ofText("The " + id + " category."), Readers.EVERYONE),
        recreate,
        null);
  }

  private List<String> push(List<PushedChange> changes) {
    return engine.apply(
        "shop",
        WRITER,
        batch -> changes.forEach(batch::add),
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
