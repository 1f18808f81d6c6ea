package dev.staygone.app.config;

import dev.staygone.ledger.Database;
import dev.staygone.ledger.SqliteDatabase;
import dev.staygone.spi.Settings;
import java.nio.file.Path;

/** Where the ledger is stored. */
public sealed interface LedgerPlace {
  Database open();

  /** One local file. */
  record Sqlite(Path file) implements LedgerPlace {
    @Override
    public Database open() {
      return new SqliteDatabase(file);
    }
  }

  static LedgerPlace read(Settings top, Path dataDir, Path base) {
    String text = top.text("ledger").orElse("jdbc:sqlite:" + dataDir.resolve("ledger.db"));
    if (text.matches("jdbc:sqlite:[^:].*")) {
      return new Sqlite(base.resolve(text.substring("jdbc:sqlite:".length())).normalize());
    }
    throw top.wrong(
        "ledger",
        "must be a PostgreSQL or SQLite URL",
        "Write it as in postgresql://user@host:5432/db, or remove it to use SQLite in data_dir.");
  }
}
