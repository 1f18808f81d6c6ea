package dev.staygone.sinks.lucene;

import dev.staygone.spi.SearchFilter;
import dev.staygone.spi.Sink;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.lucene.document.Field.Store;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.IndexableField;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermInSetQuery;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.StringHelper;

/**
 * Lets a search skip rows by their record's readers, source and fields, which are indexed as
 * hashes.
 *
 * <p>A row is skipped only if it says that it lists all of its readers, say, and none of them fits.
 * So a row of an older layout passes, and so does one with too many values to list. The engine
 * checks whatever passes.
 */
final class RowFilter {
  private static final String FIELD = "filter";
  private static final String READERS = "readers";
  private static final String SOURCE = "source";
  private static final String FIELDS = "fields";

  /** Each row repeats the values, so a record of many chunks may list fewer. */
  private static final int VALUES_IN_RECORD = 1 << 18;

  private static final int VALUES_IN_ROW = 64;

  /** Lucene refuses a query of more than 1,024 clauses. */
  private static final int MAX_FIELDS = 32;

  private RowFilter() {}

  /** What each row of the revision carries. */
  static List<IndexableField> termsOf(Sink.Revision revision) {
    int room = Math.max(VALUES_IN_ROW, VALUES_IN_RECORD / Math.max(1, revision.chunks().size()));
    List<IndexableField> terms = new ArrayList<>();
    list(SOURCE, hashes(SOURCE, List.of(revision.source())), room, terms);
    List<String> principals = revision.readers().principals();
    if (principals != null) {
      list(READERS, hashes(READERS, principals), room, terms);
    }
    List<BytesRef> values = new ArrayList<>();
    SearchFilter.valuesOf(revision.fields())
        .forEach((name, own) -> values.addAll(hashes(FIELDS + name, own)));
    list(FIELDS, values, room, terms);
    return terms;
  }

  /** The rows that may pass, or nothing where all do. */
  static Optional<Query> of(SearchFilter filter) {
    List<Query> conditions = new ArrayList<>();
    Set<String> principals = filter.principals();
    if (principals != null) {
      conditions.add(anyOf(READERS, hashes(READERS, principals)));
    }
    if (!filter.sources().isEmpty()) {
      conditions.add(anyOf(SOURCE, hashes(SOURCE, filter.sources())));
    }
    filter.fields().entrySet().stream()
        .limit(MAX_FIELDS)
        .forEach(
            field ->
                conditions.add(anyOf(FIELDS, hashes(FIELDS + field.getKey(), field.getValue()))));
    BooleanQuery.Builder all = new BooleanQuery.Builder();
    conditions.forEach(condition -> all.add(condition, Occur.FILTER));
    return conditions.isEmpty() ? Optional.empty() : Optional.of(all.build());
  }

  private static void list(
      String kind, List<BytesRef> values, int room, List<IndexableField> terms) {
    if (values.size() <= room) {
      terms.add(new StringField(FIELD, kind, Store.NO));
      values.forEach(value -> terms.add(new StringField(FIELD, value, Store.NO)));
    }
  }

  private static Query anyOf(String kind, List<BytesRef> values) {
    Query unlisted =
        new BooleanQuery.Builder()
            .add(new MatchAllDocsQuery(), Occur.FILTER)
            .add(new TermQuery(new Term(FIELD, kind)), Occur.MUST_NOT)
            .build();
    return new BooleanQuery.Builder()
        .add(unlisted, Occur.SHOULD)
        .add(new TermInSetQuery(FIELD, values), Occur.SHOULD)
        .build();
  }

  /** Four bytes are enough, since a collision only lets a row through. */
  private static List<BytesRef> hashes(String kind, Collection<String> values) {
    return values.stream()
        .map(value -> StringHelper.murmurhash3_x86_32(new BytesRef(kind + '\0' + value), 0))
        .map(hash -> new BytesRef(ByteBuffer.allocate(Integer.BYTES).putInt(hash).array()))
        .toList();
  }
}
