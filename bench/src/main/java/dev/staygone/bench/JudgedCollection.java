package dev.staygone.bench;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.json.Json;
import dev.staygone.spi.Problem;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Documents, queries, and labels that say which documents answer each query. They are read from
 * BEIR's layout: {@code corpus.jsonl}, {@code queries.jsonl}, and {@code qrels/test.tsv} with or
 * without {@code qrels/dev.tsv}.
 *
 * @param splits the queries for tuning (dev) and for judging (test)
 */
record JudgedCollection(List<Text> corpus, Map<String, List<JudgedQuery>> splits) {
  static final int DEPTH = 10;

  record Text(String id, String title, String text) {}

  /** A query, and how relevant each of its relevant documents is, from 1 up. */
  record JudgedQuery(String text, Map<String, Integer> grades) {
    /** As trec_eval calculates it: a document gains its grade. */
    double ndcg(List<String> ranking) {
      return gain(ranking.stream().map(id -> grades.getOrDefault(id, 0)).toList())
          / gain(grades.values().stream().sorted(Comparator.reverseOrder()).toList());
    }

    private static double gain(List<Integer> grades) {
      return IntStream.range(0, Math.min(DEPTH, grades.size()))
          .mapToDouble(rank -> grades.get(rank) * Math.log(2) / Math.log(rank + 2))
          .sum();
    }
  }

  /**
   * Reads the first documents, and the queries that one of them answers.
   *
   * @param folder null for the sections of the manual that come with the benchmark
   */
  static JudgedCollection read(@Nullable Path folder, int documents) {
    List<Text> corpus = texts(folder, "corpus.jsonl", documents);
    Set<String> ids = corpus.stream().map(Text::id).collect(Collectors.toSet());
    List<Text> queries = texts(folder, "queries.jsonl", Integer.MAX_VALUE);
    Map<String, List<JudgedQuery>> splits = new LinkedHashMap<>();
    for (String split : List.of("dev", "test")) {
      Map<String, Map<String, Integer>> labels = new HashMap<>();
      lines(folder, "qrels/" + split + ".tsv", Integer.MAX_VALUE).stream()
          .map(line -> line.split("\t", -1))
          .filter(
              label ->
                  label.length == 3 && ids.contains(label[1]) && label[2].matches("[1-9]\\d{0,5}"))
          .forEach(
              label ->
                  labels
                      .computeIfAbsent(label[0], query -> new HashMap<>())
                      .put(label[1], Integer.valueOf(label[2])));
      splits.put(
          split,
          queries.stream()
              .filter(query -> labels.containsKey(query.id()))
              .map(query -> new JudgedQuery(query.text(), requireNonNull(labels.get(query.id()))))
              .toList());
    }
    splits.values().removeIf(List::isEmpty);
    if (splits.isEmpty()) {
      throw Problem.badInput(
          "The collection has no query with a relevant document among those that were read.",
          "Name a folder with corpus.jsonl, queries.jsonl and qrels/test.tsv, or raise --rows.");
    }
    return new JudgedCollection(corpus, splits);
  }

  private static List<Text> texts(@Nullable Path folder, String name, int limit) {
    List<Text> texts = new ArrayList<>();
    for (String line : lines(folder, name, limit)) {
      try {
        JsonNode row = Json.MAPPER.readTree(line);
        texts.add(
            new Text(
                row.path("_id").asText(),
                row.path("title").asText(""),
                row.path("text").asText("")));
      } catch (IOException e) {
        throw Problem.badInput(
            "Row " + (texts.size() + 1) + " of " + name + " is not JSON.",
            "Check that the file is whole.");
      }
    }
    return texts;
  }

  /** A file may be packed with gzip. One that is missing has no lines. */
  private static List<String> lines(@Nullable Path folder, String name, int limit) {
    try (InputStream plain = open(folder, name);
        InputStream packed = open(folder, name + ".gz")) {
      InputStream bytes =
          plain != null
              ? plain
              : packed != null ? new GZIPInputStream(packed) : InputStream.nullInputStream();
      return new BufferedReader(new InputStreamReader(bytes, StandardCharsets.UTF_8))
          .lines()
          .filter(line -> !line.isBlank())
          .limit(limit)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static @Nullable InputStream open(@Nullable Path folder, String name) throws IOException {
    if (folder == null) {
      return JudgedCollection.class.getResourceAsStream("/manual/" + name);
    }
    return Files.exists(folder.resolve(name)) ? Files.newInputStream(folder.resolve(name)) : null;
  }
}
