package dev.staygone.search;

import dev.staygone.spi.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What to search for. Who asks is a {@link Viewer}, which is kept apart so that no argument of a
 * search can widen it.
 *
 * @param sources the sources to search, or none for all
 * @param where a record must have each of these fields, with one of its values
 * @param chunks how many of each record's best chunks to give
 * @param neighbours how many chunks to give on either side of each of those
 */
public record SearchRequest(
    String query,
    List<String> sources,
    Map<String, List<String>> where,
    int limit,
    int chunks,
    int neighbours) {
  public static final int DEFAULT_LIMIT = 10;

  /** The most hits, and also the most chunks in all of them together. */
  public static final int MAX_LIMIT = 10_000;

  public static final int MAX_CHUNKS = 20;
  public static final int MAX_NEIGHBOURS = 10;

  private static final int MAX_FIELDS = 100;

  public SearchRequest {
    if (limit < 1 || limit > MAX_LIMIT) {
      throw Problem.badInput(
          "The limit must be from 1 to " + MAX_LIMIT + ".",
          "Leave it out to get " + DEFAULT_LIMIT + " hits.");
    }
    if (chunks < 1 || chunks > MAX_CHUNKS) {
      throw Problem.badInput(
          "The number of chunks must be from 1 to " + MAX_CHUNKS + ".",
          "Leave it out to get each record's best chunk.");
    }
    if (neighbours < 0 || neighbours > MAX_NEIGHBOURS) {
      throw Problem.badInput(
          "The number of neighbours must be from 0 to " + MAX_NEIGHBOURS + ".",
          "Leave it out to get none.");
    }
    if (limit * chunks * (2 * neighbours + 1) > MAX_LIMIT) {
      throw Problem.badInput(
          "The answer could have more than " + MAX_LIMIT + " chunks.",
          "Ask for fewer hits, chunks or neighbours.");
    }
    if (where.size() > MAX_FIELDS) {
      throw Problem.badInput(
          "The search filters by more than " + MAX_FIELDS + " fields.",
          "Name fewer. Each may have any number of values.");
    }
    if (where.values().stream().anyMatch(List::isEmpty)) {
      throw Problem.badInput(
          "A field in 'where' has no value.", "Give it at least one, or leave the field out.");
    }
  }

  /** Searches every source, for each record's best chunk. */
  public static SearchRequest of(String query, int limit) {
    return new SearchRequest(query, List.of(), Map.of(), limit, 1, 0);
  }

  /** Reads conditions of the form FIELD=VALUE. The value may have further equals signs. */
  public static Map<String, List<String>> parseWhere(List<String> conditions) {
    Map<String, List<String>> where = new HashMap<>();
    for (String condition : conditions) {
      int equals = condition.indexOf('=');
      if (equals < 1) {
        throw Problem.badInput(
            "A condition in 'where' is not of the form FIELD=VALUE.", "Write it as in dept=hr.");
      }
      where
          .computeIfAbsent(condition.substring(0, equals), field -> new ArrayList<>())
          .add(condition.substring(equals + 1));
    }
    return where;
  }

  boolean wantsPassages() {
    return chunks > 1 || neighbours > 0;
  }
}
