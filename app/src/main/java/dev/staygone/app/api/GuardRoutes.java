package dev.staygone.app.api;

import dev.staygone.app.config.Token;
import dev.staygone.guard.Guard;
import dev.staygone.guard.GuardStatus;
import dev.staygone.operations.GuardOperations;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The routes that check, install and remove a guard, or give the SQL for that. */
final class GuardRoutes {
  private static final String GUARD = "/sources/{source}/guard";
  private static final Route.Param SINK =
      Route.Param.of("sink", "The guarded index. Without it, the source's own table is meant.");
  private static final Route.Param OBSERVE =
      Route.Param.of("observe", "true logs what would be refused, and refuses nothing.");

  private final GuardOperations guards;

  GuardRoutes(GuardOperations guards) {
    this.guards = guards;
  }

  record InstallGuardRequest(
      @Nullable String sink, @Nullable Boolean observe, @Nullable String why) {}

  record RemoveGuardRequest(@Nullable String sink, @Nullable String why) {}

  List<Route> all() {
    return List.of(
        Route.get(
            GUARD,
            Token.Role.OPERATOR,
            "Check a guard, and take in what it has refused",
            GuardStatus.class,
            request -> guards.status(request.source(), sink(request)),
            SINK),
        Route.post(
            GUARD + "/install",
            "Install a guard, or bring it up to date",
            InstallGuardRequest.class,
            GuardStatus.class,
            (request, body) ->
                guards.install(
                    request.source(),
                    body.sink(),
                    Boolean.TRUE.equals(body.observe()),
                    request.operator(body.why()))),
        Route.get(
            GUARD + "/install/sql",
            Token.Role.OPERATOR,
            "Give the SQL that installs a guard",
            GuardOperations.GuardSql.class,
            request ->
                guards.installSql(request.source(), sink(request), request.flag(OBSERVE.name())),
            SINK,
            OBSERVE),
        Route.post(
            GUARD + "/remove",
            "Remove a guard, with its witnesses and held rows",
            RemoveGuardRequest.class,
            Guard.Removed.class,
            (request, body) ->
                guards.remove(request.source(), body.sink(), request.operator(body.why()))),
        Route.get(
            GUARD + "/remove/sql",
            Token.Role.OPERATOR,
            "Give the SQL that removes a guard",
            GuardOperations.GuardSql.class,
            request -> guards.removeSql(request.source(), sink(request)),
            SINK));
  }

  private static @Nullable String sink(ApiRequest request) {
    return request.text(SINK.name()).orElse(null);
  }
}
