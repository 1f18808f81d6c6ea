package dev.staygone.app.console;

import dev.staygone.app.config.Token;
import dev.staygone.operations.Operations;
import dev.staygone.search.Search;
import dev.staygone.spi.Advice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Search, as some principals or as the token allows. */
public final class SearchScreen {
  private final Operations operations;

  SearchScreen(Operations operations) {
    this.operations = operations;
  }

  /** The form, and what it found. */
  public record Page(
      String query,
      String principals,
      boolean seesEverything,
      List<Found> hits,
      List<Advice> warnings,
      @Nullable String more) {}

  /** A hit, with its record's address. */
  public record Found(Search.Hit hit, String address) {}

  ConsoleRoute screen() {
    return ConsoleRoute.get(
        "/search",
        Token.Role.READER,
        request -> {
          String query = request.text("q").orElse("");
          String as = request.text("as").orElse("");

          int from =
              request
                  .text("from")
                  .filter(digits -> digits.matches("\\d{1,3}"))
                  .map(Integer::parseInt)
                  .orElse(0);
          int end = from + Search.DEFAULT_LIMIT;
          Search.Result result =
              query.isBlank()
                  ? new Search.Result(List.of(), List.of())
                  : operations.records().search(query, request.viewer(), end + 1);
          List<Found> hits =
              result.hits().stream()
                  .skip(from)
                  .limit(Search.DEFAULT_LIMIT)
                  .map(
                      hit ->
                          new Found(
                              hit,
                              Link.query(
                                  Link.record(
                                      hit.source(),
                                      operations.records().keyOf(hit.source(), hit.id())),
                                  "as",
                                  as.isEmpty() ? null : as)))
                  .toList();
          String more =
              result.hits().size() > end && end < 1000
                  ? Link.query("/search", "q", query, "as", as, "from", String.valueOf(end))
                  : null;
          return new ConsoleResponse.View(
              "search",
              "/search",
              new Page(
                  query,
                  as,
                  request.session().token.mayBeUnrestricted(),
                  hits,
                  result.warnings(),
                  more));
        });
  }
}
