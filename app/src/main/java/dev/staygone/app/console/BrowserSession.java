package dev.staygone.app.console;

import dev.staygone.app.config.Token;
import dev.staygone.spi.Problem;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** One browser that has signed in, and the decisions that it was offered. */
final class BrowserSession {
  private static final int MOST_TICKETS = 100;

  final Token token;
  final Instant ends;
  final String csrf = BrowserSessions.secret();
  private final Map<String, OneTimeConfirmation> tickets = new LinkedHashMap<>();

  BrowserSession(Token token, Instant ends) {
    this.token = token;
    this.ends = ends;
  }

  synchronized void keep(OneTimeConfirmation confirmation) {
    tickets.put(confirmation.id, confirmation);
    if (tickets.size() > MOST_TICKETS) {
      tickets.remove(tickets.keySet().iterator().next());
    }
  }

  synchronized OneTimeConfirmation ticket(String id) {
    return Optional.ofNullable(tickets.get(id))
        .orElseThrow(
            () ->
                Problem.notFound(
                    "That screen is too old, so nothing was done.",
                    "Open the item again, and decide from there."));
  }
}
