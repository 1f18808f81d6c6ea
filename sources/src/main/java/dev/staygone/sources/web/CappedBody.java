package dev.staygone.sources.web;

import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Body;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Collects a body, and hangs up as soon as it is known to be too large. */
final class CappedBody implements HttpResponse.BodySubscriber<Response> {
  private static final int MAX_ERROR_BYTES = 256 << 10;

  private final HttpResponse.ResponseInfo head;
  private final CompletableFuture<Response> response;
  private final List<ByteBuffer> parts = new ArrayList<>();
  private final int limit;
  private final AdviceTerms terms;
  private Flow.@Nullable Subscription subscription;
  private long size;

  CappedBody(
      HttpResponse.ResponseInfo head, CompletableFuture<Response> response, AdviceTerms terms) {
    this.terms = terms;
    this.head = head;
    this.response = response;
    this.limit = head.statusCode() / 100 == 2 ? Body.MAX_BYTES : MAX_ERROR_BYTES;
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    this.subscription = subscription;
    if (head.headers().firstValueAsLong("Content-Length").orElse(0) > limit) {
      hangUp();
    } else {
      subscription.request(Long.MAX_VALUE);
    }
  }

  @Override
  public void onNext(List<ByteBuffer> arrived) {
    for (ByteBuffer part : arrived) {
      size += part.remaining();
      if (size > limit) {
        hangUp();
        return;
      }
      // Copied, because a small part keeps the whole of the client's buffer alive.
      parts.add(ByteBuffer.allocate(part.remaining()).put(part).flip());
    }
  }

  @Override
  public void onError(Throwable failure) {
    response.completeExceptionally(failure);
  }

  @Override
  public void onComplete() {
    if (!response.isDone()) {
      byte[] body = new byte[(int) size];
      parts.forEach(ByteBuffer.wrap(body)::put);
      parts.clear();
      response.complete(new Response(head.statusCode(), head.headers(), body, terms));
    }
  }

  @Override
  public CompletionStage<Response> getBody() {
    return response;
  }

  private void hangUp() {
    parts.clear();
    response.complete(new Response(head.statusCode(), head.headers(), null, terms));
    requireNonNull(subscription).cancel();
  }
}
