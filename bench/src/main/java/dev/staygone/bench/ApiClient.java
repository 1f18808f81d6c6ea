package dev.staygone.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A writer that searches after each batch, and remembers what the service has acknowledged. */
final class ApiClient {
  static final int BATCH = 50;

  /** A batch also adds a note and deletes the one before. */
  private static final int UPDATES = BATCH - 2;

  private static final int VOCABULARY = 2000;
  private static final int WORDS_IN_TEXT = 20;

  private final ServeProcess service;
  private final String name;
  private final int batchesInLap;
  private final Random random;
  private final Map<String, Long> acknowledged = new HashMap<>();
  private long generation;

  /** It writes about this many records over and over, so that the data does not grow. */
  ApiClient(ServeProcess service, int number, int records) {
    this.service = service;
    this.name = "c" + number + "x";
    this.batchesInLap = Math.max(1, records / UPDATES);
    this.random = new Random(number);
  }

  boolean hasWrittenEverything() {
    return generation >= batchesInLap;
  }

  void push() {
    generation++;
    List<String> ids = new ArrayList<>(List.of(note(generation)));
    long first = generation % batchesInLap * UPDATES;
    LongStream.range(first, first + UPDATES).forEach(n -> ids.add(name + n));
    List<Map<String, Object>> rows = new ArrayList<>();
    ids.forEach(id -> rows.add(Map.of("id", id, "generation", generation, "text", text(id))));
    rows.add(Map.of("id", note(generation - 1), "generation", generation, "op", "delete"));
    JsonNode report = service.post("/sources/catalog/batches", Map.of("records", rows));
    if (report.path("applied").asInt() != ids.size() || report.path("deleted").asInt() != 1) {
      throw new IllegalStateException("a batch was not taken whole: " + report);
    }
    ids.forEach(id -> acknowledged.put(id, generation));
    acknowledged.remove(note(generation - 1));
  }

  /** Asks for a common word, and for the note that it has just deleted. */
  void search() {
    String deleted = note(generation - 1);
    if (hits(deleted + "+" + word(), 10).findValuesAsText("id").contains(deleted)) {
      throw new IllegalStateException("a search found a deleted record");
    }
  }

  /** The generation of each record that should be live. */
  Map<String, Long> acknowledged() {
    return acknowledged;
  }

  /** Whether a search finds each of its records, as it last wrote it, and no other. */
  boolean isAllSearchable() {
    Map<String, Long> found = new HashMap<>();
    for (JsonNode hit : hits(name, 10_000)) {
      found.put(hit.path("id").asText(), Long.valueOf(hit.path("text").asText().split(" ", 2)[0]));
    }
    return found.equals(acknowledged);
  }

  private JsonNode hits(String query, int limit) {
    return service.get("/search?q=" + query + "&limit=" + limit).path("hits");
  }

  private String note(long number) {
    return name + "note" + number;
  }

  private String text(String id) {
    return Stream.generate(this::word)
        .limit(WORDS_IN_TEXT)
        .collect(Collectors.joining(" ", generation + " " + name + " " + id + " ", ""));
  }

  private String word() {
    return "word" + random.nextInt(VOCABULARY);
  }
}
