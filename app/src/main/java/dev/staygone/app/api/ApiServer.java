package dev.staygone.app.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.app.DoctorChecks;
import dev.staygone.app.Installation;
import dev.staygone.app.config.Token;
import dev.staygone.app.console.Console;
import dev.staygone.app.erasure.ErasureDesk;
import dev.staygone.app.erasure.MentionSearches;
import dev.staygone.app.erasure.Snapshots;
import dev.staygone.app.json.ErrorBody;
import dev.staygone.app.json.Json;
import dev.staygone.doctor.Checkup;
import dev.staygone.engine.DeliveryMode;
import dev.staygone.engine.Engine;
import dev.staygone.engine.Service;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Problem;
import dev.staygone.spi.internal.Cooldown;
import dev.staygone.spi.internal.EnumNames;
import io.javalin.Javalin;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.util.JavalinException;
import java.io.InputStream;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Serves the routes to the holders of tokens. */
public final class ApiServer implements AutoCloseable {
  private static final Duration LONGEST_STOP = Duration.ofSeconds(10);
  private static final Duration REPEAT_FAILURES_EVERY = Duration.ofMinutes(1);
  private static final String OPENAPI = "/openapi.json";
  private static final Pattern BEARER = Pattern.compile("(?i)bearer +(\\S+) *");

  private final List<Token> tokens;
  private final Engine engine;
  private final Service.Log log;
  private final List<Route> routes = new ArrayList<>();
  private final Javalin javalin;
  private final Console console;
  private final Uploads uploads;
  private final MentionSearches searches;
  private final Cooldown failureLines = new Cooldown();
  private @Nullable Advice lastFailure;

  /** Apart, so that a flood of batches delays neither a search nor an operator's deletion. */
  private final Bulkhead batches = new Bulkhead(4, 60);

  private final Bulkhead reads = new Bulkhead(12, 100);
  private final Bulkhead actions = new Bulkhead(16, 16);
  private final Bulkhead probes = new Bulkhead(2, 16);

  record Health(String status) {}

  /** The engine is the installation's own, or its service's. */
  public ApiServer(Installation installation, Engine engine, Service.Log log) {
    this(installation, engine, log, new Console(installation, engine, log));
  }

  /** The console is served beside the routes, and closed with them. */
  public ApiServer(Installation installation, Engine engine, Service.Log log, Console console) {
    this.console = console;
    this.tokens = installation.config().tokens();
    this.engine = engine;
    this.log = log;
    this.uploads = new Uploads(engine.workspace().scratch());
    routes.add(
        new Route(
            "GET",
            "/healthz",
            null,
            "Whether the process answers",
            List.of(),
            null,
            Health.class,
            request -> new Health("ok")));
    routes.add(
        new Route(
            "GET",
            "/readyz",
            null,
            "Whether the ledger answers too",
            List.of(),
            null,
            Health.class,
            request -> readiness()));
    routes.add(
        new Route(
            "GET",
            "/metrics",
            Token.Role.READER,
            "Prometheus metrics",
            List.of(),
            null,
            String.class,
            request -> Metrics.of(engine.status())));
    routes.add(
        new Route(
            "GET",
            OPENAPI,
            Token.Role.READER,
            "This document",
            List.of(),
            null,
            Object.class,
            request -> Route.Raw.json(OpenApi.of(routes))));
    routes.add(new BatchRoute(engine.with(DeliveryMode.NONE)).route());
    routes.addAll(new ReadRoutes(engine).all());
    routes.add(
        Route.get(
            "/doctor",
            Token.Role.OPERATOR,
            "Check each source, sink and pager, and change nothing",
            Checkup.class,
            request -> DoctorChecks.of(installation.config(), engine.ledger())));
    routes.add(new FilterRoute(engine).route());
    routes.addAll(new ActionRoutes(engine, installation.audits().with(engine)).all());
    ErasureDesk desk = installation.erasure().with(engine);
    searches = new MentionSearches(engine, desk);
    routes.addAll(new ErasureRoutes(desk, new Snapshots(engine), searches).all());
    routes.addAll(new BackupRoutes(desk.requests()).all());
    javalin =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.startupWatcherEnabled = false;
              config.http.prefer405over404 = true;
              config.jetty.modifyServer(server -> server.setHandler(new UnreadBodies()));
              config.jetty.modifyHttpConfiguration(http -> http.setRequestHeaderSize(64 << 10));
              routes.forEach(
                  route ->
                      config.routes.addHttpHandler(
                          route.body() == null ? HandlerType.GET : HandlerType.POST,
                          route.path(),
                          context -> serve(route, context)));
              console.addTo(config.routes);
              config.routes.exception(
                  HttpResponseException.class,
                  (unrouted, context) ->
                      refuse(
                          new ApiError(
                              unrouted.getStatus(),
                              "No route has this method and path.",
                              "See the routes in " + OPENAPI + "."),
                          context));
              config.routes.exception(Exception.class, this::fail);
            });
  }

  /** Returns the port, which the system chooses if 0 is given. */
  public int start(String host, int port) {
    try {
      return javalin.start(host, port).port();
    } catch (JavalinException | UnresolvedAddressException e) {
      throw Problem.failed(
          "Could not listen on " + host + " port " + port + ".",
          "Stop whatever uses that port, or choose another with --port or --host.",
          e);
    }
  }

  /** Anyone may ask, so the cause goes only to the log. */
  private Health readiness() {
    try {
      probes.pass(engine.ledger()::sources);
      return new Health("ok");
    } catch (Problem outage) {
      throw new ApiError(503, "The ledger cannot be reached.", "See the service's log.");
    }
  }

  private void serve(Route route, Context context) {
    Token token = authorise(route, context);
    if (route.body() == null) {
      send(
          answer(route, new ApiRequest(context, route, token, InputStream.nullInputStream())),
          context);
    } else {
      context.future(
          () ->
              uploads
                  .receive(
                      context.req(),
                      route.maxBodyBytes(),
                      body -> answer(route, new ApiRequest(context, route, token, body)))
                  .thenAccept(answer -> send(answer, context)));
    }
  }

  private Route.Raw answer(Route route, ApiRequest request) {
    Object answer = inTurn(route, () -> route.handler().apply(request));
    return answer instanceof Route.Raw raw ? raw : Route.Raw.json(Json.text(answer));
  }

  private Object inTurn(Route route, Supplier<Object> work) {
    if (route.role() == null) {
      return work.get();
    }
    if (route.body() == null || route.role() == Token.Role.READER) {
      return reads.pass(work);
    }
    // A batch gives up its turn before it waits for delivery, so that many share one round of it.
    return route.role() == Token.Role.WRITER
        ? batches.pass(work, engine::deliver)
        : actions.pass(work);
  }

  private @Nullable Token authorise(Route route, Context context) {
    Token.Role role = route.role();
    if (role == null) {
      return null;
    }
    Token token =
        Optional.ofNullable(context.header("Authorization"))
            .map(BEARER::matcher)
            .filter(Matcher::matches)
            .flatMap(bearer -> Token.find(tokens, bearer.group(1)))
            .orElseThrow(
                () ->
                    new ApiError(
                        401,
                        "The request has no valid token.",
                        "Send 'Authorization: Bearer SECRET', with a secret from the config's tokens."));
    if (!token.hasRole(role)) {
      throw new ApiError(
          403, "This route needs the role " + EnumNames.of(role) + ".", "Use a token that has it.");
    }
    if (!route.path().equals(OPENAPI) && !token.covers(context.pathParamMap().get("source"))) {
      throw new ApiError(
          403,
          "This token is limited to named sources.",
          "Use it on their routes, or use another token.");
    }
    return token;
  }

  private void fail(Exception failure, Context context) {
    ApiError error = ApiError.of(failure);
    if (error.status >= 500 && !(failure instanceof ApiError)) {
      logFailure(error.advice);
    }
    refuse(error, context);
  }

  /** In an outage every request fails alike, and must not fill the disk with it. */
  private synchronized void logFailure(Advice failure) {
    Instant now = engine.ledger().now();
    if (!failure.equals(lastFailure) || failureLines.isOver(now)) {
      log.warn("A request failed. " + failure.cause() + " " + failure.nextStep());
      lastFailure = failure;
      failureLines.start(now, REPEAT_FAILURES_EVERY);
    }
  }

  private static void refuse(ApiError error, Context context) {
    switch (error.status) {
      case 401 -> context.header("WWW-Authenticate", "Bearer");
      case 503 -> context.header("Retry-After", "2");

      default -> {}
    }
    send(Route.Raw.json(Json.text(new ErrorBody(error.advice))), context.status(error.status));
  }

  private static void send(Route.Raw answer, Context context) {
    // A cached answer would outlive a deletion.
    context
        .header("Cache-Control", "no-store")
        .header("X-Content-Type-Options", "nosniff")
        .contentType(answer.contentType())
        .result(answer.text().getBytes(UTF_8));
  }

  /** Lets the batches that were accepted finish. */
  @Override
  public void close() {
    try {
      batches.drain(LONGEST_STOP);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    console.close();
    searches.close();
    javalin.jettyServer().server().setStopTimeout(1000);
    try {
      javalin.stop();
    } catch (JavalinException e) {
      log.warn("Some requests were cut off. Each is safe to send again.");
    }
  }
}
