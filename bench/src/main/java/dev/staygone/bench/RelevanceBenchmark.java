package dev.staygone.bench;

import static java.util.Objects.requireNonNull;

import dev.staygone.app.json.Json;
import dev.staygone.app.operations.AppOperations;
import dev.staygone.app.operations.Installation;
import dev.staygone.bench.JudgedCollection.JudgedQuery;
import dev.staygone.bench.JudgedCollection.Text;
import dev.staygone.engine.RunReport;
import dev.staygone.search.Search;
import dev.staygone.search.Viewer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * How well search ranks, by keyword and with the local model, against SQLite's FTS5 with Porter
 * stemming.
 */
final class RelevanceBenchmark implements Measurement {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");

  @Override
  public String name() {
    return "relevance";
  }

  @Override
  public void print(Setup setup, Consumer<String> lines) {
    JudgedCollection collection = JudgedCollection.read(setup.collection(), setup.rows());
    Map<String, Double> fts5 = fts5(collection);
    Map<String, Double> keyword = setup.inFolder(folder -> staygone(collection, folder, "none"));
    Map<String, Double> hybrid = setup.inFolder(folder -> staygone(collection, folder, "local"));

    lines.accept(
        "| split | documents | queries | FTS5, nDCG@10 | keyword | ratio | hybrid | ratio |");
    lines.accept("|---|--:|--:|--:|--:|--:|--:|--:|");
    collection
        .splits()
        .forEach(
            (split, queries) -> {
              double baseline = requireNonNull(fts5.get(split));
              double byWords = requireNonNull(keyword.get(split));
              double byBoth = requireNonNull(hybrid.get(split));
              lines.accept(
                  String.format(
                      Locale.ROOT,
                      "| %s | %,d | %,d | %.3f | %.3f | %.2f | %.3f | %.2f |",
                      split,
                      collection.corpus().size(),
                      queries.size(),
                      baseline,
                      byWords,
                      byWords / baseline,
                      byBoth,
                      byBoth / baseline));
            });
  }

  /** Each split's mean nDCG. */
  private static Map<String, Double> score(
      JudgedCollection collection, Function<String, List<String>> search) {
    Map<String, Double> means = new HashMap<>();
    collection
        .splits()
        .forEach(
            (split, queries) ->
                means.put(
                    split,
                    queries.stream()
                        .collect(
                            Collectors.averagingDouble(
                                (JudgedQuery query) -> query.ndcg(search.apply(query.text()))))));
    return means;
  }

  /** Syncs the corpus as an export, with default settings. */
  static Map<String, Double> staygone(JudgedCollection collection, Path folder, String embeddings) {
    try (Writer export = Files.newBufferedWriter(folder.resolve("corpus.jsonl"))) {
      for (Text text : collection.corpus()) {
        export.write(
            Json.MAPPER.writeValueAsString(
                    Map.of("id", text.id(), "title", text.title(), "text", text.text()))
                + "\n");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    try (Installation installation =
        Setup.install(
            folder,
            "sources: {corpus: {type: file, path: corpus.jsonl, title: title, text: text}}",
            "embeddings: {type: " + embeddings + "}")) {
      AppOperations operations = installation.inlineOperations();
      if (operations.sources().sync(null).worst() != RunReport.Status.OK) {
        throw new IllegalStateException("the corpus did not load");
      }
      return score(
          collection,
          query -> {
            Search.Result result =
                operations.records().search(query, Viewer.UNRESTRICTED, JudgedCollection.DEPTH);
            if (!result.warnings().isEmpty()) {
              throw new IllegalStateException("a query was not embedded");
            }
            return result.hits().stream().map(Search.Hit::id).toList();
          });
    }
  }

  /** One row for each document, and any of a query's words may match. */
  static Map<String, Double> fts5(JudgedCollection collection) {
    try (Connection database = DriverManager.getConnection("jdbc:sqlite::memory:");
        Statement create = database.createStatement()) {
      create.execute(
          "create virtual table corpus using fts5(id unindexed, title, text, tokenize = 'porter unicode61')");
      try (PreparedStatement insert =
          database.prepareStatement("insert into corpus values (?, ?, ?)")) {
        for (Text text : collection.corpus()) {
          insert.setString(1, text.id());
          insert.setString(2, text.title());
          insert.setString(3, text.text());
          insert.execute();
        }
      }
      return score(collection, query -> fts5(database, query));
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static List<String> fts5(Connection database, String query) {
    String anyWord =
        WORD.matcher(query)
            .results()
            .map(word -> '"' + word.group() + '"')
            .collect(Collectors.joining(" OR "));
    List<String> ids = new ArrayList<>();
    try (PreparedStatement select =
        database.prepareStatement(
            "select id from corpus where corpus match ? order by bm25(corpus) limit ?")) {
      select.setString(1, anyWord.isEmpty() ? "\"\"" : anyWord);
      select.setInt(2, JudgedCollection.DEPTH);
      try (ResultSet rows = select.executeQuery()) {
        while (rows.next()) {
          ids.add(rows.getString(1));
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return ids;
  }
}
