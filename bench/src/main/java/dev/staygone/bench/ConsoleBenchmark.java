package dev.staygone.bench;

import static java.util.Objects.requireNonNull;

import dev.staygone.app.api.ApiServer;
import dev.staygone.app.console.Link;
import dev.staygone.app.operations.AppOperations;
import dev.staygone.app.operations.ErasureOperations;
import dev.staygone.ledger.Operator;
import dev.staygone.review.ReviewFilter;
import dev.staygone.review.ReviewItem;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** Each screen of the console during a halt of 4% of the records, against a tenth of both. */
final class ConsoleBenchmark implements Measurement {
  private static final int FEWEST_FOR_A_HALT = 300;
  private static final int REQUESTS_IN_ROUND = 10;

  @Override
  public String name() {
    return "console";
  }

  @Override
  public void print(Setup setup, Consumer<String> lines) {
    int rows = Math.max(FEWEST_FOR_A_HALT * 10, setup.rows());
    lines.accept("| screen | a tenth | all | ratio |");
    lines.accept("|---|--:|--:|--:|");
    setup.inFolder(
        one ->
            setup.inFolder(
                other -> {
                  try (Halted small = new Halted(one, rows / 10);
                      Halted large = new Halted(other, rows)) {
                    small
                        .screens
                        .keySet()
                        .forEach(
                            screen ->
                                lines.accept(
                                    compare(
                                        screen, small, large, REQUESTS_IN_ROUND * setup.rounds())));
                    return true;
                  }
                }));
  }

  private static String compare(String screen, Halted small, Halted large, int count) {
    double[] tenth = new double[count];
    double[] all = new double[count];
    // As many again come first, to warm up.
    for (int i = -count; i < count; i++) {
      tenth[Math.max(0, i)] = small.millis(screen);
      all[Math.max(0, i)] = large.millis(screen);
    }
    Arrays.sort(tenth);
    Arrays.sort(all);
    return String.format(
        Locale.ROOT,
        "| %s | %.1f ms | %.1f ms | %.2f |",
        screen,
        tenth[count / 2],
        all[count / 2],
        all[count / 2] / tenth[count / 2]);
  }

  /** An installation whose export has lost a folder, and someone who is signed in to it. */
  private static final class Halted implements AutoCloseable {
    final Map<String, String> screens = new LinkedHashMap<>();
    private final HttpClient http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .cookieHandler(new CookieManager())
            .build();
    private final MirroredExport export;
    private final ApiServer server;
    private final String url;

    Halted(Path folder, int rows) {
      export = new MirroredExport(folder, rows);
      AppOperations operations = export.operations();
      ErasureOperations erasures = export.operations().erasures();
      String request =
          erasures
              .erase(
                  erasures.select(MirroredExport.SOURCE, List.of("never"), null),
                  new Operator("bench", null),
                  true)
              .request();
      export.export(page -> page % MirroredExport.FOLDERS != 0);
      operations.sources().reconcile(null, false);
      ReviewItem halt =
          operations
              .review()
              .list(ReviewFilter.ALL, null)
              .findFirst()
              .orElseThrow(() -> new IllegalStateException("too few rows for a halt"));
      screens.put("overview", "/");
      screens.put("halt", Link.item(halt.key()));
      screens.put("review", "/review");
      screens.put("records", "/records");
      screens.put(
          "record",
          Link.record(
              MirroredExport.SOURCE,
              operations.records().get(MirroredExport.SOURCE, MirroredExport.id(0)).key()));
      screens.put("search for a rare word", "/search?q=" + MirroredExport.word(1));
      screens.put("search for a word in every record", "/search?q=invoice");
      screens.put("erasures", "/erasures");
      screens.put("erasure", "/erasures/" + request);
      screens.put("dead letters and audits", "/upkeep");
      server = new ApiServer(operations, new Warnings());
      url = "http://127.0.0.1:" + server.start("127.0.0.1", 0);
      String csrf =
          send(at("/sign-in"), 200).replaceFirst("(?s).*name=\"csrf\" value=\"(\\w+)\".*", "$1");
      send(
          at("/sign-in")
              .header("Content-Type", "application/x-www-form-urlencoded")
              .POST(
                  HttpRequest.BodyPublishers.ofString(
                      "csrf=" + csrf + "&token=" + MirroredExport.SECRET)),
          303);
    }

    double millis(String screen) {
      long start = System.nanoTime();
      send(at(requireNonNull(screens.get(screen))), 200);
      return (System.nanoTime() - start) / 1e6;
    }

    private HttpRequest.Builder at(String path) {
      return HttpRequest.newBuilder(URI.create(url + path));
    }

    private String send(HttpRequest.Builder request, int status) {
      HttpResponse<String> response =
          http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
      if (response.statusCode() != status) {
        throw new IllegalStateException(response.uri() + " answered " + response.statusCode());
      }
      return response.body();
    }

    @Override
    public void close() {
      server.close();
      export.close();
    }
  }
}
