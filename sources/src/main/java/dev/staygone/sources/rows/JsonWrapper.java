package dev.staygone.sources.rows;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the rows within an object such as {@code {"total": 2, "issues": [...]}}, as APIs send. */
final class JsonWrapper {
  private static final int DEEPEST = 3;
  private static final Set<String> SAYS_MORE =
      Set.of(
          "hasmore",
          "next",
          "nextpage",
          "nextpagetoken",
          "nextcursor",
          "nextrecordsurl",
          "@odata.nextlink");
  private static final Set<String> SAYS_LAST = Set.of("islast", "endofstream");
  private static final Set<String> PAGING =
      Set.of("startat", "maxresults", "offset", "limit", "page", "perpage");

  private final TextFile file;
  private final List<String> path;
  private final boolean severalPages;
  private int pages;
  private int arrays;
  private long rows;
  private long total;
  private boolean paged;
  private boolean more;

  /**
   * Only a wrapper that the config names may repeat, since a guess could take rows for wrappers.
   */
  JsonWrapper(TextFile file, List<String> path, boolean severalPages) {
    this.file = file;
    this.path = path;
    this.severalPages = severalPages;
  }

  /**
   * The path of the rows, or nothing if the file's first value is itself a row or a list of rows.
   */
  static Optional<List<String>> find(TextFile file, String idField) {
    Set<String> idNames =
        new HashSet<>(
            List.of(FieldNames.fold(idField), FieldNames.fold(NestedFields.steps(idField).get(0))));
    List<List<String>> found = new ArrayList<>();
    try (JsonParser parser = JsonRows.JSON.createParser(file.reader())) {
      if (parser.nextToken() != JsonToken.START_OBJECT
          || search(parser, List.of(), idNames, found)) {
        return Optional.empty();
      }
    } catch (IOException e) {
      // The reader of rows meets the same fault, and explains it.
      return found.stream().findFirst();
    }
    if (found.size() > 1) {
      throw file.problem(
          "has several lists of objects with the field '" + idField + "'",
          "Name the list of records, as in rows: issues");
    }
    return found.stream().findFirst();
  }

  /** Collects the lists whose first object has an ID. It stops, with true, at a top-level ID. */
  private static boolean search(
      JsonParser parser, List<String> above, Set<String> idNames, List<List<String>> found)
      throws IOException {
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      if (above.isEmpty() && idNames.contains(FieldNames.fold(parser.currentName()))) {
        return true;
      }
      List<String> here = Stream.concat(above.stream(), Stream.of(parser.currentName())).toList();
      JsonToken value = parser.nextToken();
      if (value == JsonToken.START_OBJECT && here.size() < DEEPEST) {
        search(parser, here, idNames, found);
      } else if (value == JsonToken.START_ARRAY) {
        JsonToken element = parser.nextToken();
        if (element == JsonToken.START_OBJECT && hasId(parser, idNames) && found.size() < 2) {
          found.add(here);
        }
        for (; element != JsonToken.END_ARRAY; element = parser.nextToken()) {
          parser.skipChildren();
        }
      } else {
        parser.skipChildren();
      }
    }
    return false;
  }

  private static boolean hasId(JsonParser parser, Set<String> idNames) throws IOException {
    boolean has = false;
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      has |= idNames.contains(FieldNames.fold(parser.currentName()));
      parser.nextToken();
      parser.skipChildren();
    }
    return has;
  }

  /** Moves to the first token of the next row, or returns null at the end of the file. */
  @Nullable JsonToken nextRow(JsonParser parser) throws IOException {
    for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
      if (token == JsonToken.FIELD_NAME || token.isStructEnd()) {
        continue;
      }
      JsonStreamContext around =
          token.isStructStart()
              ? parser.getParsingContext().getParent()
              : parser.getParsingContext();
      if (around.inArray()) {
        rows++;
        return token;
      }
      int depth = around.getNestingDepth();
      if (depth == 0) {
        beginPage(token, parser.currentTokenLocation().getLineNr());
      } else if (token.isScalarValue()) {
        notePaging(depth, around.getCurrentName(), parser);
      } else if (!FieldNames.fold(around.getCurrentName())
              .equals(FieldNames.fold(path.get(depth - 1)))
          || (token == JsonToken.START_ARRAY) != (depth == path.size())) {
        parser.skipChildren();
      } else if (token == JsonToken.START_ARRAY) {
        arrays++;
      }
    }
    requireWhole();
    return null;
  }

  private void beginPage(JsonToken token, long line) {
    if (token != JsonToken.START_OBJECT || (pages > 0 && !severalPages)) {
      throw file.problem(
          line,
          "the file is neither one object around a list of rows, nor rows that each have an ID",
          "Check the source's id. If each object holds a page of rows, name that list, as in rows: issues");
    }
    pages++;
    more = false;
  }

  private void notePaging(int depth, String name, JsonParser parser) throws IOException {
    if (depth > 1) {
      return;
    }
    String word = FieldNames.fold(name).replace("_", "");
    JsonToken value = parser.currentToken();
    paged |= PAGING.contains(word);
    more |= SAYS_LAST.contains(word) && value == JsonToken.VALUE_FALSE;
    more |=
        SAYS_MORE.contains(word)
            && (value == JsonToken.VALUE_TRUE
                || (value == JsonToken.VALUE_STRING && parser.getTextLength() > 0));
    if (word.matches("total(count)?") && parser.getText().matches("\\d{1,18}")) {
      total = Long.parseLong(parser.getText());
    }
  }

  /** The records on the other pages would look deleted. */
  private void requireWhole() {
    if (pages == 0 || arrays != pages) {
      throw file.problem(
          "has no list of rows at the place that 'rows' names",
          "Correct the source's rows, or remove that key.");
    }
    if (more || (paged && total > rows)) {
      throw file.problem(
          "says that it is only a part of a longer list",
          "Export every page into the file, one after another, and name their list, as in rows: issues");
    }
  }
}
