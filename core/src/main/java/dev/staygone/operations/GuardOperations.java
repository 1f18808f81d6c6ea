package dev.staygone.operations;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.engine.DeliveryMode;
import dev.staygone.engine.Engine;
import dev.staygone.guard.Guard;
import dev.staygone.guard.GuardStatus;
import dev.staygone.guard.tables.GuardRegistry;
import dev.staygone.ledger.Operator;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Problem;
import org.jspecify.annotations.Nullable;

/** Installs, checks and removes guards. A null sink means the source's own table. */
public final class GuardOperations {
  private final Engine engine;
  private final EngineSettings settings;
  private final DeliveryMode mode;

  GuardOperations(Engine engine, EngineSettings settings, DeliveryMode mode) {
    this.engine = engine;
    this.settings = settings;
    this.mode = mode;
  }

  /** SQL for the table's owner to run. */
  public record GuardSql(String sql) {}

  /** An observing guard logs what it would refuse, and refuses nothing. */
  public GuardStatus install(
      String source, @Nullable String sink, boolean observe, Operator operator) {
    return withAlerts(guard(source, sink).install(observe, operator));
  }

  public GuardSql installSql(String source, @Nullable String sink, boolean observe) {
    return new GuardSql(guard(source, sink).installSql(observe));
  }

  public GuardStatus status(String source, @Nullable String sink) {
    return withAlerts(guard(source, sink).status());
  }

  /** A guard whose table has left the config cannot be reached, and is only forgotten. */
  public Guard.Removed remove(String source, @Nullable String sink, Operator operator) {
    RegisteredSource known = engine.sources().namedOrDeparted(source);
    String name = requireNonNullElse(sink, "");
    // The registry's name for the source's own table is no sink's name.
    if (!"".equals(sink)
        && settings.guards(engine).find(known, sink).isEmpty()
        && known.ledger().read(tx -> GuardRegistry.in(tx).find(name)).isPresent()) {
      Guard.forget(known.ledger(), name, operator);
      return withAlerts(new Guard.Removed(source, sink, false, 0));
    }
    return withAlerts(guard(source, sink).remove(operator));
  }

  public GuardSql removeSql(String source, @Nullable String sink) {
    return new GuardSql(guard(source, sink).removeSql());
  }

  private <T> T withAlerts(T result) {
    mode.checkAlerts();
    return result;
  }

  private Guard guard(String source, @Nullable String sink) {
    return settings
        .guards(engine)
        .find(engine.sources().named(source), sink)
        .orElseThrow(
            () ->
                sink == null
                    ? Problem.badInput(
                        "Source '"
                            + source
                            + "' is not a PostgreSQL table, so it cannot be guarded.",
                        "To guard an index that holds its records, add --sink NAME.")
                    : Problem.badInput(
                        "The config has no PostgreSQL sink '"
                            + sink
                            + "' that Staygone manages or has adopted.",
                        "Check the name, and the sink's 'managed'."));
  }
}
