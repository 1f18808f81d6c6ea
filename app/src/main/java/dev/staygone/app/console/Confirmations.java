package dev.staygone.app.console;

import dev.staygone.app.config.Token;
import dev.staygone.ledger.Operator;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Problem;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Asks before anything is changed, and carries a decision out once, beside the request that sent
 * it.
 */
public final class Confirmations implements AutoCloseable {
  /**
   * Probing a large halt can take an hour, so after this the browser is shown a page that waits.
   */
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private static final int LONGEST_REASON = 500;

  private final Set<String> running = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "a decision from the console");
            thread.setDaemon(true);
            return thread;
          });

  /** The page that asks. */
  public record Question(Decision decision, String ticket) {}

  /** The page that tells. It has no outcome while the work goes on. */
  public record Answer(@Nullable Outcome outcome) {}

  List<Screen> screens() {
    return List.of(
        Screen.post("/decisions", Token.Role.OPERATOR, this::confirm),
        Screen.get("/decisions/{ticket}", Token.Role.OPERATOR, this::outcome));
  }

  static Reply ask(Visit visit, Decision decision) {
    Ticket ticket = new Ticket(decision);
    visit.session().keep(ticket);
    return new Reply.View("confirm", "", new Question(decision, ticket.id));
  }

  private Reply confirm(Visit visit) {
    Ticket ticket = visit.session().ticket(visit.required("ticket"));
    String why = visit.text("why").orElse(null);
    if (why != null && why.length() > LONGEST_REASON) {
      throw Problem.badInput(
          "The reason is longer than " + LONGEST_REASON + " characters.",
          "Go back, and shorten it.");
    }
    String address = "/decisions/" + ticket.id;
    Ticket.Offer offer = ticket.take().orElse(null);
    if (offer == null) {
      return Notice.view(
          409,
          "Nothing was done",
          new Advice("This decision had already been sent.", "It is carried out only once."),
          new Link(address, "See what came of it"));
    }
    Decision decision = offer.decision();
    Optional<String> refusal =
        whyStale(offer)
            .or(
                () ->
                    running.add(decision.subject())
                        ? Optional.empty()
                        : Optional.of("Another decision on this is still being carried out."));
    if (refusal.isPresent()) {
      Advice advice = new Advice(refusal.get(), "Look at it again before you decide.");
      Link back = new Link(ticket.back, "See how it stands now");
      ticket.outcome.complete(new Outcome("Nothing was done", List.of(), List.of(advice), back));
      return Notice.view(409, "Nothing was done", advice, back);
    }
    Operator operator = new Operator(visit.session().token.name(), why);
    threads.execute(() -> carryOut(decision, operator, ticket));
    var unused =
        ticket
            .outcome
            .thenApply(done -> true)
            .completeOnTimeout(false, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
            .join();
    return new Reply.Redirect(address);
  }

  private static Optional<String> whyStale(Ticket.Offer offer) {
    try {
      return offer.facts().equals(offer.decision().facts().get())
          ? Optional.empty()
          : Optional.of("It has changed since that screen was shown.");
    } catch (Problem problem) {
      return Optional.of(problem.reason());
    }
  }

  private void carryOut(Decision decision, Operator operator, Ticket ticket) {
    Outcome outcome;
    try {
      outcome = decision.action().apply(operator);
    } catch (RuntimeException | OutOfMemoryError failure) {
      Problem problem = Problem.of(failure);
      outcome =
          new Outcome(
              problem.isBadInput() ? "Nothing was done" : "It did not finish",
              List.of(),
              List.of(Advice.of(problem)),
              new Link(ticket.back, "Go back"));
    } finally {
      running.remove(decision.subject());
    }
    ticket.outcome.complete(outcome);
  }

  private Reply outcome(Visit visit) {
    Ticket ticket = visit.session().ticket(visit.path("ticket"));
    if (!ticket.isTaken()) {
      return new Reply.Redirect(ticket.back);
    }
    return new Reply.View(
        "outcome",
        "",
        new Answer(ticket.outcome.isDone() ? ticket.outcome.join().current() : null));
  }

  /** Every step of a decision is safe to repeat, and an item that was not finished still waits. */
  @Override
  public void close() {
    threads.shutdownNow();
  }
}
