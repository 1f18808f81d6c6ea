package dev.staygone.sinks.sql;

import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.ForeignStoreType;
import dev.staygone.spi.Option;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The {@code table} sink with {@code managed: false}. */
public final class ForeignTableType implements ForeignStoreType {
  @Override
  public String name() {
    return "table";
  }

  @Override
  public List<Option<?>> options() {
    return SqlOptions.foreign(SqlOptions.ANY_URL);
  }

  @Override
  public ForeignStore open(String sinkName, Settings settings, ConnectorContext context) {
    return ForeignTable.of(sinkName, SinkDatabase.of(sinkName, settings), settings, context);
  }

  /** A PostgreSQL URL is left to {@link ForeignPgvectorType}, so that only one type answers. */
  @Override
  public List<Detected> detect(String address, ConnectorContext context) {
    Optional<String> inUrl = SqliteFile.fileIn(address);
    if (inUrl.isEmpty() && address.contains("://")) {
      return List.of();
    }
    Path file = Path.of(inUrl.orElse(address)).toAbsolutePath().normalize();
    try {
      return inUrl.isPresent() || SqliteLook.isDatabase(file)
          ? TableDetection.run(SqliteFile.SCHEME + file)
          : List.of();
    } catch (IOException e) {
      throw Problem.failed("The file " + file + " cannot be read.", "Check its permissions.", e);
    }
  }
}
