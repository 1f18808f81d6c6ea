package dev.staygone.kit.http;

import java.net.http.HttpHeaders;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A response of any status, whose body has been read into memory. */
public final class BufferedResponse {
  private static final Pattern SECONDS = Pattern.compile("\\d+(\\.\\d+)?");

  private final int status;
  private final HttpHeaders headers;
  private final byte @Nullable [] body;

  /**
   * For tests, and for the members of a batch response.
   *
   * @param body null if it was over the size limit. The array is not copied.
   */
  public BufferedResponse(int status, HttpHeaders headers, byte @Nullable [] body) {
    this.status = status;
    this.headers = headers;
    this.body = body;
  }

  public int status() {
    return status;
  }

  public HttpHeaders headers() {
    return headers;
  }

  /**
   * The whole body, never a part of it. It is absent if the body was over {@link
   * RetryingHttpClient.Builder#maxBodyBytes}. The array is not copied.
   */
  public Optional<byte[]> body() {
    return Optional.ofNullable(body);
  }

  /** Whether a retry may help: 408, 429, 5xx, or a 403 with a {@code Retry-After} header. */
  public boolean isTransientFailure() {
    return status == 408
        || status == 429
        || status >= 500
        || (status == 403 && headers.firstValue("Retry-After").isPresent());
  }

  /** The {@code Date} header, which is the time by the server's own clock. */
  public Optional<Instant> date() {
    return headers.firstValue("Date").flatMap(BufferedResponse::parseDate);
  }

  /**
   * The wait that {@code Retry-After} asks for, in seconds or as a date. It is absent if the header
   * is missing, is malformed or names a time in the past.
   *
   * @param clock used only if there is no {@link #date}, since the two clocks may disagree
   */
  public Optional<Duration> retryAfter(Clock clock) {
    String value = headers.firstValue("Retry-After").orElse("").strip();
    if (value.isEmpty()) {
      return Optional.empty();
    }
    if (SECONDS.matcher(value).matches()) {
      return Optional.of(Duration.ofMillis((long) Math.ceil(Double.parseDouble(value) * 1000)));
    }
    return parseDate(value)
        .map(time -> Duration.between(date().orElseGet(clock::instant), time))
        .filter(wait -> !wait.isNegative());
  }

  /** Gives only the status, since the headers and the body may hold secrets. */
  @Override
  public String toString() {
    return "HTTP " + status;
  }

  private static Optional<Instant> parseDate(String text) {
    try {
      return Optional.of(DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }
}
