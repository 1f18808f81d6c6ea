package dev.staygone.app.console;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One offer of a decision, which can be taken once. It is forgotten as soon as it is, since it may
 * hold IDs.
 */
final class Ticket {
  final String id = Sessions.secret();
  final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
  final String back;
  private final AtomicReference<@Nullable Offer> offer;

  record Offer(Decision decision, Object facts) {}

  Ticket(Decision decision) {
    this.back = decision.back();
    this.offer = new AtomicReference<>(new Offer(decision, decision.facts().get()));
  }

  Optional<Offer> take() {
    return Optional.ofNullable(offer.getAndSet(null));
  }

  boolean isTaken() {
    return offer.get() == null;
  }
}
