package dev.staygone.content.embed;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.staygone.processing.Embedder;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import dev.staygone.spi.VectorSpace;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Any service with OpenAI's embeddings route. */
final class OpenAiEmbedder implements Embedder {
  private static final int MAX_DIMENSIONS = 16_000;
  private static final int MAX_BATCH = 2048;
  private static final Set<Integer> BAD_TEXT = Set.of(400, 413, 422);
  private static final Duration LONGEST_HOLD = Duration.ofSeconds(30);
  private static final Duration ANY_WAIT = Duration.ofDays(365);
  private static final Duration HURRIED = Duration.ofSeconds(5);

  private final VectorSpace space;
  private final boolean sendDimensions;
  private final int batchSize;
  private final float minSimilarity;
  private final Duration timeout;
  private final Endpoint endpoint;
  private final Turns turns;

  OpenAiEmbedder(Settings settings, Clock clock) {
    settings.allowOnly(
        "type",
        "url",
        "model",
        "dimensions",
        "send_dimensions",
        "api_key",
        "batch_size",
        "rate_limit",
        "timeout",
        "min_similarity");
    endpoint = new Endpoint(settings, clock);
    space =
        new VectorSpace(
            settings.required("model", "text-embedding-3-small"),
            settings
                .integer("dimensions", 1, MAX_DIMENSIONS)
                .orElseThrow(() -> settings.missing("dimensions", "1536")));
    sendDimensions = settings.flag("send_dimensions").orElse(false);
    batchSize = settings.integer("batch_size", 1, MAX_BATCH).orElse(64);
    minSimilarity = Embedders.minSimilarity(settings);
    timeout = settings.duration("timeout").orElse(Duration.ofMinutes(1));
    if (timeout.isZero()) {
      throw settings.wrong("timeout", "must be longer than zero", "Write it as in timeout: 1m");
    }
    turns =
        new Turns(
            settings
                .perSecond("rate_limit")
                .map(rate -> Duration.ofNanos((long) (1e9 / rate)))
                .orElse(Duration.ZERO));
  }

  @Override
  public VectorSpace space() {
    return space;
  }

  /** The service's tokenizer is unknown. A chunk is at most 1,000 characters. */
  @Override
  public List<String> fit(String chunk) {
    return List.of(chunk);
  }

  @Override
  public int batchSize() {
    return batchSize;
  }

  @Override
  public float minSimilarity() {
    return minSimilarity;
  }

  @Override
  public List<float[]> embed(List<String> texts) {
    return embed(texts, () -> {});
  }

  @Override
  public List<float[]> embed(List<String> texts, Runnable check) {
    RetryPolicy<Endpoint.Reply> retries =
        RetryPolicy.<Endpoint.Reply>builder()
            .handle(Problem.class)
            .handleResultIf(
                reply -> reply.status() == 408 || reply.status() == 429 || reply.status() >= 500)
            .abortIf((reply, failure) -> Thread.currentThread().isInterrupted())
            .withMaxAttempts(3)
            .withBackoff(Duration.ofMillis(200), Duration.ofSeconds(2))
            .build();
    try {
      return read(
          Failsafe.with(retries).get(() -> post(texts, timeout, LONGEST_HOLD, ANY_WAIT, check)),
          texts.size());
    } catch (FailsafeException e) {
      throw Problem.interrupted();
    }
  }

  @Override
  public float[] embedNow(String text) {
    try {
      Duration limit = Collections.min(List.of(timeout, HURRIED));
      return read(post(List.of(text), limit, Duration.ZERO, HURRIED, () -> {}), 1).get(0);
    } catch (Refusal refusal) {
      throw refusal.asOutage();
    }
  }

  private Endpoint.Reply post(
      List<String> texts,
      Duration limit,
      Duration longestHold,
      Duration longestWait,
      Runnable check) {
    try {
      if (!turns.await(longestHold, longestWait)) {
        throw endpoint.outage("may not be called yet, by its Retry-After or by rate_limit");
      }
      // Room for a number on a line of its own, and for vectors much larger than we expect.
      long mostBytes = (8L << 20) + 48L * space.dimensions() * texts.size();
      Endpoint.Reply reply =
          endpoint.post(OpenAiJson.request(space, sendDimensions, texts), limit, mostBytes, check);
      if (reply.status() != 200) {
        turns.hold(reply.retryAfter());
      }
      return reply;
    } catch (InterruptedException e) {
      throw Problem.interrupted();
    }
  }

  private List<float[]> read(Endpoint.Reply reply, int count) {
    int status = reply.status();
    // Some servers answer 500 to a text that is too long for them.
    if (BAD_TEXT.contains(status) || status == 500) {
      throw new Refusal(endpoint.outage("refused a text with status " + status), status != 500);
    }
    if (status != 200) {
      throw endpoint.outage("answered with status " + status);
    }
    List<float[]> vectors =
        OpenAiJson.vectors(reply.body(), count)
            .orElseThrow(() -> endpoint.outage("did not answer with one vector for each text"));
    for (float[] vector : vectors) {
      if (vector.length != space.dimensions()) {
        throw Problem.badInput(
            endpoint.says(
                "returns vectors of %d dimensions, and embeddings.dimensions is %d"
                    .formatted(vector.length, space.dimensions())),
            "Set dimensions to %d or, for a model that can shorten its vectors, set send_dimensions: true."
                .formatted(vector.length));
      }
    }
    return vectors;
  }
}
