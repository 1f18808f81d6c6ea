package dev.staygone.app.cli;

import static java.util.stream.Collectors.joining;

import dev.staygone.search.Search;
import dev.staygone.search.Viewer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "search",
    description = "Search live records by keyword and, with embeddings, by meaning.")
final class SearchCommand extends BaseCommand {
  private static final int EXCERPT = 160;
  private static final int LEAD = 40;

  @Parameters(arity = "1..*", paramLabel = "QUERY", description = "Plain text, never query syntax.")
  private List<String> words;

  @Option(
      names = "--as",
      paramLabel = "PRINCIPAL",
      description = "Find only what this user or group may read. Repeat it for more.")
  private List<String> principals = new ArrayList<>();

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most hits. Default: ${DEFAULT-VALUE}")
  private int limit = Search.DEFAULT_LIMIT;

  @Override
  public Integer call() {
    return withOperations(
        operations -> {
          Search.Result found =
              operations
                  .records()
                  .search(
                      String.join(" ", words),
                      principals.isEmpty() ? Viewer.UNRESTRICTED : Viewer.named(principals),
                      limit);
          found.warnings().forEach(this::warn);
          show(
              found,
              (result, terminal) ->
                  terminal.rows(
                      result.hits().stream(),
                      "No hits.",
                      hit -> {
                        terminal.line(
                            hit.source(),
                            "  ",
                            hit.id(),
                            hit.title().isEmpty() || hit.id().endsWith(hit.title())
                                ? ""
                                : "  " + Terminal.excerpt(hit.title(), EXCERPT));
                        terminal.line(
                            "    ", Terminal.excerpt(fromFirstMatch(hit.text()), EXCERPT));
                      }));
          return ExitStatus.DONE;
        });
  }

  private String fromFirstMatch(String text) {
    String any =
        Pattern.compile("\\s+")
            .splitAsStream(String.join(" ", words).strip())
            .map(Pattern::quote)
            .collect(joining("|"));
    Matcher match =
        Pattern.compile(any, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE).matcher(text);
    int space = match.find() ? text.lastIndexOf(' ', match.start() - LEAD) : -1;
    return space < 0 ? text : "..." + text.substring(space + 1);
  }
}
