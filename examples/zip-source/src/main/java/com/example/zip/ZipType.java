package com.example.zip;

import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import java.nio.file.Path;
import java.util.List;

/** The source {@code type: zip}. */
public final class ZipType implements SourceType {
  private static final Option<Path> PATH =
      Option.path("path", "The archive.").required("export.zip");

  @Override
  public String name() {
    return "zip";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(PATH);
  }

  @Override
  public boolean reconcilesOnEverySync() {
    return true;
  }

  @Override
  public Source open(Settings settings, ConnectorContext context) {
    return new ZipSource(settings.get(PATH).toAbsolutePath());
  }
}
