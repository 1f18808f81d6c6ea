package dev.staygone.sources.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.sources.paths.PathSetting;
import dev.staygone.sources.rows.GoneColumns;
import dev.staygone.sources.rows.RowFormat;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import java.nio.charset.Charset;
import java.util.Set;

/** Reads the settings of a {@code file} source. */
public final class FileType implements SourceType {
  @Override
  public String name() {
    return "file";
  }

  @Override
  public Set<String> keys() {
    return Set.of("path", "id", "text", "title", "readers", "gone_when", "format", "encoding");
  }

  /** An old export put back in place must not revive what was deleted since. */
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
    PathSetting place = PathSetting.read(settings, "export.csv");
    ExportMapping mapping =
        new ExportMapping(
            settings.has("id") ? settings.required("id", "id") : "id",
            settings.texts("text"),
            settings.text("title").orElse(null),
            settings.text("readers").orElse(null),
            GoneColumns.of(settings));
    RowFormat format = settings.choice("format", RowFormat.class).orElse(null);
    Charset encoding = encoding(settings);
    return new FileSource(
        new ExportFile(place.path(), format, encoding, mapping, context.clock()),
        mapping.identity(place.location()).with("encoding", encoding.name()),
        context.dataDir());
  }

  private static Charset encoding(Settings settings) {
    try {
      return settings.text("encoding").map(name -> Charset.forName(name.strip())).orElse(UTF_8);
    } catch (IllegalArgumentException e) {
      throw settings.wrong(
          "encoding", "is not a known encoding", "Write it as in encoding: windows-1252");
    }
  }
}
