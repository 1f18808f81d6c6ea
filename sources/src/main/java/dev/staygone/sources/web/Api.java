package dev.staygone.sources.web;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import dev.staygone.spi.SharedRateLimit;
import dev.staygone.spi.internal.Units;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpTimeoutException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Sends one source's requests, with its credentials, in their turn, and again if that may help. */
public final class Api {
  /**
   * Made for the first request, since most commands send none. It follows no redirect: one may lead
   * to a login page or another host, and what is found there says nothing about a record.
   */
  private static final class Shared {
    static final HttpClient CLIENT =
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  }

  public static final List<String> KEYS = List.of("rate_limit", "concurrency", "timeout", "retry");

  /** A cached reply could be older than a deletion. */
  private static final Map<String, String> USUAL_HEADERS =
      Map.of("Accept", "application/json", "Cache-Control", "no-cache", "User-Agent", "Staygone");

  /** Requests are delayed unevenly on their way, so ones that leave at the limit arrive over it. */
  private static final double MARGIN = 1.02;

  private static final Duration FIRST_BACKOFF = Duration.ofMillis(250);
  private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(10);

  private final Map<String, String> headers;
  private final Duration timeout;
  private final int attempts;
  private final int concurrency;
  private final Semaphore inFlight;
  private final Pacer pacer;
  private final Clock clock;
  private final BaseUrl base;
  private final ServiceRules rules;

  /** Reads {@link #KEYS}, and {@code headers} where the connector allows that key. */
  public Api(Settings settings, ConnectorContext context, BaseUrl base, ServiceRules rules) {
    this.base = base;
    this.rules = rules;
    this.clock = context.clock();
    headers = headers(settings.sectionOrEmpty("headers"));
    timeout = settings.duration("timeout").orElse(Duration.ofSeconds(30));
    if (timeout.isZero()) {
      throw settings.wrong("timeout", "must be more than zero", "Write it as in timeout: 30s");
    }
    Optional<Double> rate = settings.perSecond("rate_limit");
    // Enough to use the whole limit while a reply takes up to half a second.
    int enough = (int) Math.min(32, Math.max(8, Math.ceil(rate.orElse(0.0) / 2)));
    concurrency = settings.integer("concurrency", 1, 256).orElse(enough);
    inFlight = new Semaphore(concurrency, true);
    Settings retry = settings.sectionOrEmpty("retry").allowOnly("attempts", "max_wait");
    attempts = retry.integer("attempts", 1, 100).orElse(5);
    pacer =
        new Pacer(
            Duration.ofNanos(
                rate.map(perSecond -> (long) Math.ceil(MARGIN * 1e9 / perSecond)).orElse(0L)),
            retry.duration("max_wait").orElse(Duration.ofMinutes(2)),
            Pacer.SYSTEM,
            rate.isPresent() ? context.rateLimit() : SharedRateLimit.UNSHARED,
            settings.key());
  }

  public int concurrency() {
    return concurrency;
  }

  /**
   * Returns the last attempt's response, whatever its status.
   *
   * @param giveUp asked after each failed attempt
   * @throws UnusableReply if no whole response arrived
   */
  public Response send(Request request, BooleanSupplier giveUp) throws UnusableReply {
    if (request.signed() && !base.holds(request.url())) {
      throw new UnusableReply(
          "a link to another host, port or scheme, which gets no credentials",
          "Set "
              + rules.wording().address()
              + " to the address that the service uses in its own links.");
    }
    RetryPolicy<Response> retries =
        RetryPolicy.<Response>builder()
            .handleIf(
                (response, failure) ->
                    (response == null ? failure instanceof IOException : rules.mayPass(response))
                        && !pacer.heldTooLong()
                        && !giveUp.getAsBoolean())
            .withMaxAttempts(attempts)
            .withBackoff(FIRST_BACKOFF, LONGEST_BACKOFF)
            .withJitter(0.25)
            .build();
    try {
      return Failsafe.with(retries).get(() -> attempt(request));
    } catch (FailsafeException e) {
      if (e.getCause() instanceof InterruptedException) {
        throw Problem.interrupted();
      }
      throw explain(e.getCause());
    }
  }

  public Response send(Request request) throws UnusableReply {
    return send(request, () -> false);
  }

  public Response get(URI url, BooleanSupplier giveUp) throws UnusableReply {
    return send(Request.get(url), giveUp);
  }

  /** Holds back every request, for a wait that was asked for inside a body. */
  public void hold(Duration wait) {
    pacer.hold(wait);
  }

  /** Obeys a reply's Retry-After. Only one that came inside a batch need be passed in. */
  public void obey(Response response) {
    response
        .retryAfter(clock)
        .filter(wait -> rules.mayPass(response))
        .ifPresent(
            wait -> {
              pacer.hold(wait);
              rules.askedToWait(wait);
            });
  }

  private Response attempt(Request request)
      throws IOException, InterruptedException, UnusableReply {
    if (!request.signed()) {
      return inTurn(request, Map.of());
    }
    Map<String, String> credentials = rules.credentials();
    Response response = inTurn(request, credentials);
    return rules.rejectsCredentials(response) && rules.renew(credentials)
        ? inTurn(request, rules.credentials())
        : response;
  }

  private Response inTurn(Request request, Map<String, String> credentials)
      throws IOException, InterruptedException, UnusableReply {
    // Loaded before the turn is taken, or the first request would leave late, beside the second.
    HttpClient client = Shared.CLIENT;
    HttpRequest built = build(request, credentials);
    inFlight.acquire();
    try {
      if (!pacer.awaitTurn()) {
        throw new UnusableReply(
            "the source asked for a longer wait than retry.max_wait",
            "Run it again later, and set a rate_limit that the service accepts.");
      }
      Response response = exchange(client, built);
      obey(response);
      return response;
    } finally {
      inFlight.release();
    }
  }

  private HttpRequest build(Request request, Map<String, String> credentials) throws UnusableReply {
    try {
      HttpRequest.Builder builder = HttpRequest.newBuilder(request.url()).timeout(timeout);
      USUAL_HEADERS.forEach(builder::setHeader);
      if (request.signed()) {
        headers.forEach(builder::setHeader);
      }
      request.headers().forEach(builder::setHeader);
      credentials.forEach(builder::setHeader);
      if (request.body() != null) {
        builder.POST(HttpRequest.BodyPublishers.ofString(request.body()));
      }
      return builder.build();
    } catch (IllegalArgumentException e) {
      // Its message quotes the URL or the header.
      throw new UnusableReply(
          "a URL or a credential that cannot be sent",
          "Check " + rules.wording().credentials() + ", and " + rules.wording().address() + ".");
    }
  }

  private Response exchange(HttpClient client, HttpRequest request)
      throws IOException, InterruptedException {
    CompletableFuture<Response> response = new CompletableFuture<>();
    CompletableFuture<?> exchange =
        client.sendAsync(request, head -> new CappedBody(head, response, rules.wording()));
    var unused =
        exchange.whenComplete(
            (done, failure) -> {
              if (failure != null) {
                response.completeExceptionally(failure);
              }
            });
    try {
      // The request's own timeout ends with the headers. This one covers the body too.
      return response.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw new HttpTimeoutException("timed out");
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e);
    } finally {
      if (!response.isDone()) {
        exchange.cancel(true);
      }
    }
  }

  /** The failure's own message is dropped, since it may quote the URL. */
  private UnusableReply explain(@Nullable Throwable failure) {
    if (failure instanceof UnusableReply known) {
      return known;
    }
    if (failure instanceof HttpTimeoutException) {
      return new UnusableReply(
          "no whole reply within " + Units.format(timeout),
          "Check that the service is up. If it is only slow, raise 'timeout'.");
    }
    if (failure instanceof SSLException) {
      return new UnusableReply(
          "a TLS certificate or protocol that was not accepted",
          "Check "
              + rules.wording().address()
              + ". For a private authority, add -Djavax.net.ssl.trustStore=FILE to JAVA_OPTS.");
    }
    return new UnusableReply(
        failure instanceof ConnectException ? "no connection to the source" : "a broken connection",
        "Check " + rules.wording().address() + ", and that the service is up.");
  }

  /**
   * The configured headers that choose a language, a format or a version of the API. None is a
   * secret.
   */
  public List<String> shapingHeaders() {
    return headers.entrySet().stream()
        .filter(
            header -> header.getKey().matches("(?i)accept(-language|-profile)?|prefer|.+-version"))
        .map(header -> header.getKey().toLowerCase(Locale.ROOT) + ": " + header.getValue())
        .sorted()
        .toList();
  }

  private static Map<String, String> headers(Settings section) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : section.keys()) {
      String value = section.required(name, "value").strip();
      try {
        HttpRequest.newBuilder().header(name, value);
      } catch (IllegalArgumentException e) {
        throw section.wrong(
            name,
            "is not a header that can be sent",
            "Keep it to one line of ASCII, and leave out Host, Connection and Content-Length.");
      }
      headers.put(name, value);
    }
    return headers;
  }
}
