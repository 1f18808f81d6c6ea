package dev.staygone.sinks.lucene;

import dev.staygone.spi.Sink;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field.Store;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.IndexableField;

/** What one revision's rows are found by, beside their own text. None of it is stored. */
final class SearchFields {
  /** The head's field for the text of all chunks, where there are several. */
  static final String RECORD = "record";

  static final String IDENTIFIER = "identifier";

  /**
   * The head's field for its title and path with their extensions. Only a phrase is looked for in
   * it.
   */
  static final String FULL_NAME = "full name";

  /** The field that names a file whose title is the document's own. */
  private static final String FILE_NAME = "file_name";

  private static final int MAX_REPEATED_TITLE = 256;

  /** Lucene holds a row in memory while it indexes it. Later text is found by its chunks alone. */
  private static final int LONGEST_RECORD = 1_000_000;

  /** Two chunks may share fewer characters by chance. */
  private static final int SHORTEST_OVERLAP = 8;

  private final Sink.Revision revision;
  private final List<IndexableField> filterTerms;
  private final List<String> paths;
  private final List<String> name;

  SearchFields(Sink.Revision revision) {
    this.revision = revision;
    this.filterTerms = RowFilter.termsOf(revision);
    this.paths = List.of(revision.id(), revision.fields().getOrDefault(FILE_NAME, ""));
    this.name = paths.stream().flatMap(path -> FileName.wordsOf(path).stream()).toList();
  }

  void addTo(Document row, int position) {
    filterTerms.forEach(row::add);

    // Repeated, so that a query with one word from the title and one from the text finds the right
    // chunk.
    Set<String> labels = new LinkedHashSet<>(name);
    String title = FileName.withoutExtension(revision.title());
    labels.add(position == 0 || title.length() <= MAX_REPEATED_TITLE ? title : "");
    labels.addAll(revision.placeOf(position).headings());
    labels.forEach(label -> row.add(new TextField(LuceneRows.TITLE, label, Store.NO)));

    Set<String> identifiers = Identifiers.toIndex(revision.chunks().get(position));
    if (position == 0) {
      identifiers.addAll(Identifiers.toIndex(revision.title()));
      paths.forEach(path -> identifiers.addAll(FileName.identifiersOf(path)));
      Stream.concat(
              paths.stream().filter(FileName::isPath).map(FileName::pathOf),
              Stream.of(revision.title()).filter(whole -> !whole.equals(title)))
          .forEach(whole -> row.add(new TextField(FULL_NAME, whole, Store.NO)));
    }
    identifiers.forEach(identifier -> row.add(new StringField(IDENTIFIER, identifier, Store.NO)));

    if (position == 0 && revision.chunks().size() > 1) {
      row.add(new TextField(RECORD, wholeText(), Store.NO));
    }
  }

  /** Without the chunks' overlaps, so that a phrase can run from one chunk into the next. */
  private String wholeText() {
    StringBuilder whole = new StringBuilder();
    String previous = "";
    for (String chunk : revision.chunks()) {
      int shared = overlap(previous, chunk);
      whole.append(shared == 0 ? " " : "").append(chunk, shared, chunk.length());
      previous = chunk;
      if (whole.length() >= LONGEST_RECORD) {
        break;
      }
    }
    return whole.toString();
  }

  private static int overlap(String before, String after) {
    for (int length = Math.min(before.length(), after.length()) - 1;
        length >= SHORTEST_OVERLAP;
        length--) {
      if (before.regionMatches(before.length() - length, after, 0, length)) {
        return length;
      }
    }
    return 0;
  }
}
