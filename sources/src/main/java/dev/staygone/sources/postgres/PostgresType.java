package dev.staygone.sources.postgres;

import dev.staygone.kit.PostgresUrl;
import dev.staygone.sources.rows.GoneColumns;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Option;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import java.util.List;

/** Reads the settings of a {@code postgres} source. */
public final class PostgresType implements SourceType {
  private static final Option<String> URL =
      Option.text(
              "url",
              "The primary itself, with no pooler between. It takes the JDBC driver's parameters.")
          .required("postgresql://user:password@host:5432/database");
  static final Option<String> TABLE =
      Option.text("table", "A table or view, spelt as in SQL: `public.posts`, or `'\"Posts\"'`.")
          .required("public.posts");
  static final Option<List<String>> ID =
      Option.texts("id", "The column or columns of a unique key.").orElse("id");
  static final Option<List<String>> TEXT =
      Option.texts("text", "The columns to index, joined as paragraphs.");
  static final Option<String> TITLE = Option.text("title", "The column that holds the title.");
  static final Option<String> READERS =
      Option.text("readers", "The column that says who may read the row.")
          .whenAbsent("everyone may read");
  static final Option<List<String>> FIELDS =
      Option.texts("fields", "Other columns to keep, for `search --where` and `subject_field`.");
  static final Option<String> PUBLICATION =
      Option.text("publication", "An existing publication, which is read and never changed.")
          .whenAbsent("one of its own");
  static final Option<String> SLOT =
      Option.text("slot", "The replication slot, whose name must begin with `staygone_`.")
          .whenAbsent("from the source's and the database's names");

  @Override
  public String name() {
    return "postgres";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(
        URL, TABLE, ID, TEXT, TITLE, READERS, FIELDS, GoneColumns.OPTION, PUBLICATION, SLOT);
  }

  @Override
  public boolean trustsRecreation() {
    return true;
  }

  @Override
  public Source open(Settings settings, ConnectorContext context) {
    return new PostgresSource(
        new SourceDatabase(url(settings)),
        ColumnMapping.of(settings),
        ReplicationNames.of(settings),
        context.dataDir());
  }

  private static PostgresUrl url(Settings settings) {
    String url = settings.get(URL);
    try {
      return PostgresUrl.parse(url);
    } catch (Problem malformed) {
      throw Problem.badInput(
          "The config key '" + settings.key() + ".url' is wrong. " + malformed.reason(),
          malformed.nextStep());
    }
  }
}
