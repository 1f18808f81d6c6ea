package dev.staygone.sources.http;

import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Answer;
import dev.staygone.spi.Problem;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;

/**
 * Asks about many records, a few at a time.
 *
 * <p>After a run of unknown answers the source looks down. A batch then asks only about a sample,
 * without retries, and the first real answer ends that. The sample is random, so that a run of
 * broken records cannot hide the same sound ones in every pass.
 */
final class Fetcher {
  static final int DOWN_AFTER = 10;
  static final int SAMPLE = 16;

  private final Api api;
  private final Probe probe;
  private final RandomGenerator random;
  private final AtomicInteger unknownInARow = new AtomicInteger();
  private final ExecutorService threads = Executors.newCachedThreadPool(Fetcher::daemon);

  Fetcher(Api api, Probe probe, RandomGenerator random) {
    this.api = api;
    this.probe = probe;
    this.random = random;
  }

  void fetch(List<String> ids, BiConsumer<String, Answer> answers) {
    CompletionService<Response> replies = new ExecutorCompletionService<>(threads);
    IdentityHashMap<Future<Response>, String> inFlight = new IdentityHashMap<>();
    List<String> order = new ArrayList<>(ids);
    int asked = 0;
    int sampled = 0;
    String lastReason = "";
    try {
      while (true) {
        while (asked < order.size() && inFlight.size() < api.concurrency()) {
          if (!looksDown()) {
            sampled = 0;
          } else if (sampled < SAMPLE) {
            sampled++;
            Collections.swap(order, asked, random.nextInt(asked, order.size()));
          } else {
            break;
          }
          String id = order.get(asked++);
          inFlight.put(replies.submit(() -> api.get(probe.url(id), this::looksDown)), id);
        }
        if (inFlight.isEmpty()) {
          break;
        }
        Future<Response> reply = replies.take();
        Answer answer = answer(reply);
        if (answer instanceof Answer.Unknown unknown) {
          lastReason = unknown.reason();
          unknownInARow.incrementAndGet();
        } else {
          unknownInARow.set(0);
        }
        answers.accept(requireNonNull(inFlight.remove(reply)), answer);
      }
    } catch (InterruptedException e) {
      throw Problem.interrupted();
    } finally {
      inFlight.keySet().forEach(reply -> reply.cancel(true));
    }
    Answer notAsked = new Answer.Unknown("not asked, as the source looks down: " + lastReason);
    order.subList(asked, order.size()).forEach(id -> answers.accept(id, notAsked));
  }

  void close() {
    threads.shutdownNow();
  }

  /** Runs on the caller's thread, so that only one body at a time is held as a tree. */
  private Answer answer(Future<Response> reply) throws InterruptedException {
    try {
      return probe.answer(reply.get());
    } catch (Unexpected e) {
      return new Answer.Unknown(e.reason());
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Unexpected unexpected) {
        return new Answer.Unknown(unexpected.reason());
      }
      if (e.getCause() instanceof Problem problem) {
        throw problem;
      }
      throw new IllegalStateException("A request failed in an unforeseen way", e);
    }
  }

  private boolean looksDown() {
    return unknownInARow.get() >= DOWN_AFTER;
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "staygone-http");
    thread.setDaemon(true);
    return thread;
  }
}
