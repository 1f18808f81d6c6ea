package dev.staygone.sources.file;

import static java.util.Objects.requireNonNull;

import dev.staygone.sources.rows.GoneColumns;
import dev.staygone.sources.rows.ReadersField;
import dev.staygone.sources.rows.Row;
import dev.staygone.sources.rows.RowFormat;
import dev.staygone.spi.Body;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import dev.staygone.spi.Source;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Maps a row's fields to a record's ID, title, body and readers. */
final class ExportMapping {
  /** It has a constant version, since a record with no version is fetched on every pass. */
  private static final FetchAnswer.Present ID_ONLY =
      new FetchAnswer.Present(RecordContent.EMPTY, Readers.EVERYONE, "-");

  private static final String URL = "url";

  private final boolean urlIsMapped;
  private final String id;
  private final List<String> text;
  private final @Nullable String title;
  private final @Nullable String readers;
  private final List<String> named;
  private final SortedMap<String, String> fields;
  private final GoneColumns gone;

  ExportMapping(
      String id,
      List<String> text,
      @Nullable String title,
      @Nullable String readers,
      SortedMap<String, String> fields,
      GoneColumns gone) {
    this.fields = fields;
    this.gone = gone;
    this.id = id;
    this.text = text;
    this.title = title;
    this.readers = readers;
    this.named =
        Stream.concat(Stream.of(id, title, readers), text.stream())
            .filter(Objects::nonNull)
            .toList();
    this.urlIsMapped = named.stream().map(Row::canonical).anyMatch(URL::equals);
  }

  /** Omits {@code gone_when}, which filters rows but changes no record's content. */
  Source.Identity identity(String location) {
    return new Source.Identity(location)
        .with("id", Row.canonical(id))
        .with("text", text.stream().map(Row::canonical).toList())
        .with("title", title == null ? null : Row.canonical(title))
        .with("readers", readers == null ? null : Row.canonical(readers))
        .with(
            "field",
            fields.entrySet().stream()
                .flatMap(field -> Stream.of(field.getKey(), Row.canonical(field.getValue())))
                .toList());
  }

  String idField() {
    return id;
  }

  /** Every field that the config maps to a part of a record. */
  List<String> expected() {
    return Stream.concat(named.stream(), fields.values().stream()).toList();
  }

  GoneColumns gone() {
    return gone;
  }

  FetchAnswer answer(Row row, RowFormat format) {
    if (gone.isMarked(row)) {
      return FetchAnswer.TRASHED;
    }
    if (bare(row)) {
      return ID_ONLY;
    }
    String heading = title == null ? "" : String.join(", ", row.texts(title));
    StringJoiner parts = new StringJoiner("\n\n");
    for (String field : text) {
      row.texts(field).forEach(parts::add);
    }
    String body = parts.toString();
    Readers admitted = readers == null ? Readers.EVERYONE : ReadersField.read(row, readers, format);
    Map<String, String> data = row.others(named);
    fields.forEach(
        (name, field) ->
            Optional.ofNullable(row.unwrapped(field)).ifPresent(value -> data.put(name, value)));
    String version = ContentHash.of(heading, body, admitted, data);
    if (urlIsMapped && row.kind(URL) == Row.Kind.TEXT) {
      // The version already covers it, as the ID, the title or the text.
      data.putIfAbsent(URL, requireNonNull(row.text(URL)));
    }
    return new FetchAnswer.Present(
        new RecordContent(heading, new Body.Text(body), Collections.unmodifiableMap(data)),
        admitted,
        version);
  }

  private boolean bare(Row row) {
    return row.size() == 1 && named.size() == 1 && fields.isEmpty();
  }
}
