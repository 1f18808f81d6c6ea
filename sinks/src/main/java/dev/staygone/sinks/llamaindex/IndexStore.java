package dev.staygone.sinks.llamaindex;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The file that says which nodes each index has. */
final class IndexStore {
  /** The indexes that only list their nodes. Others hold summaries or keywords made from them. */
  private static final Set<String> EDITABLE =
      Set.of("vector_store", "list", "multimodal_vector_store");

  private IndexStore() {}

  /**
   * A node's entry in an index.
   *
   * @param vectorKey its key in a vector index, or null in a summary index, which is a list
   */
  record Member(String index, String node, @Nullable String vectorKey, int position) {}

  /** The type of each index. */
  static List<String> types(Path file) {
    List<String> types = new ArrayList<>();
    JsonSections.read(
        file,
        (section, index, value) -> {
          JsonSections.expect(value, value.currentToken() == JsonToken.START_OBJECT);
          String type = "";
          boolean quoted = false;
          while (value.nextToken() == JsonToken.FIELD_NAME) {
            String field = value.currentName();
            quoted |= value.nextToken() == JsonToken.VALUE_STRING && field.equals("__data__");
            type = field.equals("__type__") ? value.getText() : type;
            value.skipChildren();
          }
          types.add(quoted ? type : "");
        });
    return types;
  }

  static boolean isEditable(Path file) {
    return EDITABLE.containsAll(types(file));
  }

  static List<Member> members(Path file, Set<String> nodes) {
    List<Member> found = new ArrayList<>();
    try (Reader in = Files.newBufferedReader(file)) {
      rewrite(
          in,
          Writer.nullWriter(),
          member -> nodes.contains(member.node()) && found.add(member),
          List.of());
    } catch (IOException e) {
      throw StorageFiles.unreadable(file, e);
    }
    return found;
  }

  /** Copies the file, with each added member at its former position. */
  static void rewrite(Reader in, Writer out, Predicate<Member> dropped, List<Member> added)
      throws IOException {
    int depth = 0;
    String index = "";
    String lastText = "";
    boolean afterColon = false;
    for (int next = in.read(); next >= 0; next = in.read()) {
      out.write(next);
      if (next == '"') {
        Reader inside = QuotedJson.unescaping(in);
        if (afterColon && depth == 3 && lastText.equals("__data__")) {
          rewriteIndex(index, inside, QuotedJson.escaping(out), dropped, added);
        } else {
          StringWriter text = new StringWriter();
          inside.transferTo(text);
          lastText = text.toString();
          index = depth == 2 ? lastText : index;
          QuotedJson.escaping(out).write(lastText);
        }
        out.write('"');
      }
      depth += next == '{' ? 1 : next == '}' ? -1 : 0;
      afterColon = next == ':' || (afterColon && Character.isWhitespace(next));
    }
  }

  private static void rewriteIndex(
      String index, Reader in, Writer out, Predicate<Member> dropped, List<Member> added)
      throws IOException {
    Deque<Member> waiting =
        added.stream()
            .filter(member -> member.index().equals(index))
            .sorted(Comparator.comparingInt(Member::position))
            .collect(Collectors.toCollection(ArrayDeque::new));
    try (JsonParser from = JsonSections.JSON.createParser(in);
        JsonGenerator to = JsonSections.JSON.createGenerator(out)) {
      JsonSections.expect(from, from.nextToken() == JsonToken.START_OBJECT);
      to.writeStartObject();
      while (from.nextToken() == JsonToken.FIELD_NAME) {
        String field = from.currentName();
        to.writeFieldName(field);
        if (from.nextToken().isStructStart()
            && (field.equals("nodes_dict") || field.equals("nodes"))) {
          rewriteMembers(index, from, to, dropped, waiting);
        } else {
          JsonSections.copy(from, to);
        }
      }
      to.writeEndObject();
      JsonSections.expect(from, from.nextToken() == null);
    }
  }

  private static void rewriteMembers(
      String index,
      JsonParser from,
      JsonGenerator to,
      Predicate<Member> dropped,
      Deque<Member> waiting)
      throws IOException {
    to.copyCurrentEvent(from);
    int written = 0;
    for (int position = 0; !from.nextToken().isStructEnd(); position++) {
      String vectorKey = null;
      if (from.currentToken() == JsonToken.FIELD_NAME) {
        vectorKey = from.currentName();
        from.nextToken();
      }
      JsonSections.expect(from, from.currentToken() == JsonToken.VALUE_STRING);
      for (; !waiting.isEmpty() && waiting.element().position() <= written; written++) {
        write(to, waiting.remove());
      }
      Member member = new Member(index, from.getText(), vectorKey, position);
      if (!dropped.test(member)) {
        write(to, member);
        written++;
      }
    }
    while (!waiting.isEmpty()) {
      write(to, waiting.remove());
    }
    to.copyCurrentEvent(from);
  }

  private static void write(JsonGenerator to, Member member) throws IOException {
    if (member.vectorKey() != null) {
      to.writeFieldName(member.vectorKey());
    }
    to.writeString(member.node());
  }
}
