package dev.staygone.testkit.drives;

import dev.staygone.testkit.wiki.Loopback;
import dev.staygone.testkit.wiki.Reply;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A {@link Loopback} whose notes and faults also reach the requests inside a batch. */
public final class Endpoint implements AutoCloseable {
  private final Queue<Asked> asked = new ConcurrentLinkedQueue<>();
  private final Function<Asked, Reply> service;
  private final Loopback server;
  private volatile Function<Asked, @Nullable Reply> fault = request -> null;

  Endpoint(Function<Asked, Reply> service) {
    this.service = service;
    server =
        new Loopback(call -> answer(new Asked(call.target(), call.headers(), call.body(), false)));
  }

  public String url() {
    return server.url();
  }

  /** Answers these requests with this, until the next fault or {@link #heal}. */
  public void fault(Predicate<Asked> which, Reply reply) {
    fault = request -> which.test(request) ? reply : null;
  }

  public void heal() {
    fault = request -> null;
  }

  public List<Asked> asked() {
    return List.copyOf(asked);
  }

  public void forget() {
    asked.clear();
  }

  Reply answer(Asked request) {
    asked.add(request);
    return Objects.requireNonNullElseGet(fault.apply(request), () -> service.apply(request));
  }

  @Override
  public void close() {
    server.close();
  }
}
