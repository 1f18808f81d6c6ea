package dev.staygone.sources.file;

import dev.staygone.sources.paths.PathSetting;
import dev.staygone.sources.rows.GoneColumns;
import dev.staygone.sources.rows.RowFormat;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads the settings of a {@code file} source. */
public final class FileType implements SourceType {
  private static final Option<Path> PATH =
      Option.path("path", "The export, a regular file.").required("export.csv");
  private static final Option<String> ID =
      Option.text("id", "The field that holds the ID.").orElse("id");
  private static final Option<List<String>> TEXT =
      Option.texts("text", "The field to index, or several to join as paragraphs.");
  private static final Option<String> TITLE =
      Option.text("title", "The field that holds the title.");
  private static final Option<String> READERS =
      Option.text("readers", "The field that says who may read the row.")
          .whenAbsent("everyone may read");
  private static final Option<Settings> FIELDS =
      Option.map(
          "fields", "Nested or renamed fields to keep, as in `{status: fields.status.name}`.");
  private static final Option<String> ROWS =
      Option.text("rows", "The list of rows, if a JSON object wraps it.")
          .whenAbsent("the only list of objects that have the ID");
  private static final Option<RowFormat> FORMAT =
      Option.choice("format", RowFormat.class, "CSV or JSON Lines.")
          .whenAbsent("by extension, or else by the first character");
  private static final Option<String> ENCODING =
      Option.text("encoding", "Such as `windows-1252`. A byte order mark outranks it.")
          .orElse("UTF-8");

  @Override
  public String name() {
    return "file";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(
        PATH, ID, TEXT, TITLE, READERS, FIELDS, GoneColumns.OPTION, ROWS, FORMAT, ENCODING);
  }

  /** Restoring an old export must not revive records that were deleted since. */
  @Override
  public boolean trustsRecreation() {
    return false;
  }

  @Override
  public boolean reconcilesOnEverySync() {
    return true;
  }

  @Override
  public Source open(Settings settings, ConnectorContext context) {
    PathSetting place = PathSetting.read(settings, PATH);
    Settings named = settings.get(FIELDS);
    SortedMap<String, String> fields = new TreeMap<>();
    named.keys().forEach(name -> fields.put(name, named.required(name, "fields.status.name")));
    String list = settings.find(ROWS).orElse(null);
    ExportMapping mapping =
        new ExportMapping(
            settings.has("id") ? settings.required("id", "id") : settings.get(ID),
            settings.get(TEXT),
            settings.find(TITLE).orElse(null),
            settings.find(READERS).orElse(null),
            fields,
            GoneColumns.of(settings));
    RowFormat format = settings.find(FORMAT).orElse(null);
    Charset encoding = encoding(settings);
    return new FileSource(
        new ExportFile(place.path(), list, format, encoding, mapping, context.clock()),
        mapping.identity(place.location()).with("encoding", encoding.name()).with("rows", list),
        context.dataDir());
  }

  private static Charset encoding(Settings settings) {
    try {
      return Charset.forName(settings.get(ENCODING).strip());
    } catch (IllegalArgumentException e) {
      throw settings.wrong(
          "encoding", "is not a known encoding", "Write it as in encoding: windows-1252");
    }
  }
}
