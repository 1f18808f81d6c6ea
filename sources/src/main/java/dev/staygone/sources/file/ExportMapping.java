package dev.staygone.sources.file;

import static java.util.Objects.requireNonNullElse;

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
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Maps a row's fields to a record's ID, title, body and readers. */
final class ExportMapping {
  /** It has a constant version, since a record with no version is fetched on every pass. */
  private static final FetchAnswer.Present ID_ONLY =
      new FetchAnswer.Present(RecordContent.EMPTY, Readers.EVERYONE, "-");

  private final String id;
  private final List<String> text;
  private final @Nullable String title;
  private final @Nullable String readers;
  private final List<String> named;
  private final GoneColumns gone;

  ExportMapping(
      String id,
      List<String> text,
      @Nullable String title,
      @Nullable String readers,
      GoneColumns gone) {
    this.gone = gone;
    this.id = id;
    this.text = text;
    this.title = title;
    this.readers = readers;
    this.named =
        Stream.concat(Stream.of(id, title, readers), text.stream())
            .filter(Objects::nonNull)
            .toList();
  }

  /** Omits {@code gone_when}, which filters rows but changes no record's content. */
  Source.Identity identity(String location) {
    return new Source.Identity(location)
        .with("id", Row.canonical(id))
        .with("text", text.stream().map(Row::canonical).toList())
        .with("title", title == null ? null : Row.canonical(title))
        .with("readers", readers == null ? null : Row.canonical(readers));
  }

  String idField() {
    return id;
  }

  /** Every field that the config maps to a part of a record. */
  List<String> named() {
    return named;
  }

  GoneColumns gone() {
    return gone;
  }

  FetchAnswer answer(Row row, RowFormat format) {
    if (gone.isMarked(row::text)) {
      return FetchAnswer.TRASHED;
    }
    if (bare(row)) {
      return ID_ONLY;
    }
    String heading = title == null ? "" : requireNonNullElse(row.text(title), "");
    StringJoiner parts = new StringJoiner("\n\n");
    for (String field : text) {
      String part = row.text(field);
      if (part != null && !part.isEmpty()) {
        parts.add(part);
      }
    }
    String body = parts.toString();
    Readers admitted = readers == null ? Readers.EVERYONE : ReadersField.read(row, readers, format);
    Map<String, String> fields = Collections.unmodifiableMap(row.others(named));
    return new FetchAnswer.Present(
        new RecordContent(heading, new Body.Text(body), fields),
        admitted,
        ContentHash.of(heading, body, admitted, fields));
  }

  private boolean bare(Row row) {
    return row.size() == 1 && named.size() == 1;
  }
}
