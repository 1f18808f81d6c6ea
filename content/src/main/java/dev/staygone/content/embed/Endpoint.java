package dev.staygone.content.embed;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import dev.staygone.spi.internal.Units;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Posts to the one configured URL. It follows no redirect, so the key and the text go nowhere else.
 */
final class Endpoint {
  private final URI url;
  private final @Nullable String key;
  private final Clock clock;
  private @Nullable HttpClient client;

  Endpoint(Settings settings, Clock clock) {
    URI base =
        settings
            .httpUrl("url")
            .orElseThrow(() -> settings.missing("url", "http://127.0.0.1:11434/v1"));
    if (base.getRawUserInfo() != null) {
      throw settings.wrong("url", "must hold no user or password", "Give the secret as api_key.");
    }
    String path = base.getRawPath().replaceFirst("(/embeddings)?/*$", "") + "/embeddings";
    String query = base.getRawQuery() == null ? "" : "?" + base.getRawQuery();
    this.url = URI.create(base.getScheme() + "://" + base.getRawAuthority() + path + query);
    this.key =
        settings.text("api_key").map(String::strip).filter(text -> !text.isEmpty()).orElse(null);
    if (key != null && !key.matches("\\p{Graph}+")) {
      throw settings.wrong(
          "api_key",
          "must be printable ASCII with no spaces",
          "Give the key alone, without 'Bearer'.");
    }
    this.clock = clock;
  }

  /** The status, the body, and how long the service asked us to wait. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Reply(int status, byte[] body, Duration retryAfter) {}

  /** The time limit covers the whole exchange, so a body that trickles in cannot outlast it. */
  Reply post(byte[] json, Duration timeout, long mostBytes, Runnable check)
      throws InterruptedException {
    check.run();
    CheckedBody sent = new CheckedBody(json, check);
    HttpRequest.Builder request =
        HttpRequest.newBuilder(url).header("Content-Type", "application/json").POST(sent);
    if (key != null) {
      request.header("Authorization", "Bearer " + key);
    }
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    Consumer<Optional<byte[]>> collect =
        part -> part.filter(unused -> body.size() <= mostBytes).ifPresent(body::writeBytes);
    CompletableFuture<HttpResponse<Void>> exchange =
        client().sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArrayConsumer(collect));
    try {
      HttpResponse<Void> response = exchange.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
      if (body.size() > mostBytes) {
        throw outage("sent far more than the vectors that were asked for");
      }
      return new Reply(
          response.statusCode(),
          body.toByteArray(),
          response.headers().firstValue("Retry-After").map(this::delay).orElse(Duration.ZERO));
    } catch (TimeoutException e) {
      throw outage("did not answer within " + Units.format(timeout));
    } catch (ExecutionException e) {
      sent.throwIfWithheld();
      throw outage(
          "could not be reached ("
              + requireNonNullElse(e.getCause(), e).getClass().getSimpleName()
              + ")");
    } finally {
      exchange.cancel(true);
    }
  }

  /** Seconds, or a date. */
  private Duration delay(String header) {
    if (header.matches("\\d{1,12}(\\.\\d+)?")) {
      return Duration.ofMillis((long) (Double.parseDouble(header) * 1000));
    }
    try {
      return Duration.between(
          clock.instant(), DateTimeFormatter.RFC_1123_DATE_TIME.parse(header, Instant::from));
    } catch (DateTimeException e) {
      return Duration.ZERO;
    }
  }

  /** Never quotes the service, whose errors repeat the text and the key. */
  String says(String what) {
    return "The embedding service at " + url.getRawAuthority() + " " + what + ".";
  }

  Problem outage(String what) {
    return Problem.failed(
        says(what),
        "Check the service, and the url, model and api_key under embeddings. Waiting records are tried again.");
  }

  private synchronized HttpClient client() {
    if (client == null) {
      // Some local servers drop the body of a request that offers to upgrade to HTTP/2.
      client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }
    return client;
  }
}
