package dev.staygone.alert;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.Ledger;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Problem;
import dev.staygone.spi.internal.Cooldown;
import dev.staygone.spi.internal.EnumNames;
import dev.staygone.spi.internal.SpellingAdvice;
import dev.staygone.storage.lock.Locks;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Sends queued alerts to the pagers. An alert is repeated until it is resolved, and a failed send
 * is retried.
 */
public final class AlertSender {
  private final Ledger ledger;
  private final Map<String, Pager> pagers;
  private final Duration repeatEvery;

  public AlertSender(Ledger ledger, Map<String, Pager> pagers, Duration repeatEvery) {
    this.ledger = ledger;
    this.pagers = pagers;
    this.repeatEvery = repeatEvery;
  }

  public List<String> pagers() {
    return List.copyOf(pagers.keySet());
  }

  public static String lockOf(String pager) {
    return "pager-" + pager;
  }

  public Map<String, Pager> pagersByName() {
    return pagers;
  }

  public Duration repeatEvery() {
    return repeatEvery;
  }

  /** Sends what is due, and returns why any pager could not be reached. */
  public List<Advice> send() {
    return pagers.keySet().stream().flatMap(name -> send(name).stream()).toList();
  }

  /**
   * Sends what is due to one pager, so that a service can keep one pager's outage from delaying
   * another.
   */
  public Optional<Advice> send(String name) {
    if (unclosed().isEmpty()) {
      return Optional.empty();
    }
    try (Locks.Held unused = ledger.locks().acquire(lockOf(name))) {
      unclosed().forEach(alert -> sendIfDue(name, alert));
      return Optional.empty();
    } catch (Problem outage) {
      return Optional.of(Advice.of(outage));
    }
  }

  /** Closes each alert whose resolution every pager has accepted. */
  public void closeResolved() {
    for (Alerts.Alert alert : unclosed()) {
      if (alert.resolvedAt() != null
          && pagers.keySet().stream()
              .allMatch(name -> sent(alert, name).filter(Alerts.Sent::resolved).isPresent())) {
        ledger.write(shared -> Alerts.in(shared).close(alert));
      }
    }
  }

  /** The open alerts that some pager has never accepted. */
  public long unsent() {
    return unclosed().stream()
        .filter(alert -> pagers.keySet().stream().anyMatch(name -> sent(alert, name).isEmpty()))
        .count();
  }

  /** The result of a test alert for one pager. */
  public record Trial(boolean sent, @Nullable Advice problem) {}

  /** Sends a test alert and then its resolution, to the named pager or to all. */
  public Map<String, Trial> trial(@Nullable String only) {
    if (pagers.isEmpty()) {
      throw Problem.badInput(
          "The config has no pager.",
          "Add one under alerts, as in oncall: {type: webhook, url: \"https://example.com/hook\"}");
    }
    if (only != null && !pagers.containsKey(only)) {
      throw Problem.badInput(
          "The config has no pager '" + only + "'.", SpellingAdvice.advice(only, pagers.keySet()));
    }
    Map<String, Trial> trials = new LinkedHashMap<>();
    pagers.forEach(
        (name, pager) -> {
          if (only == null || only.equals(name)) {
            trials.put(name, trial(pager));
          }
        });
    return trials;
  }

  private Trial trial(Pager pager) {
    Instant now = ledger.now();
    String incident = "staygone-" + ledger.id() + "-test-" + now.toEpochMilli();
    try {
      for (boolean resolved : List.of(false, true)) {
        pager.send(
            new Pager.Message(
                incident + (resolved ? "-resolved" : "-1"),
                incident,
                "test",
                "staygone",
                "This is a test page from Staygone.",
                "Nothing is wrong.",
                now,
                resolved));
      }
      return new Trial(true, null);
    } catch (Problem outage) {
      return new Trial(false, Advice.of(outage));
    }
  }

  private void sendIfDue(String name, Alerts.Alert alert) {
    Optional<Alerts.Sent> last = sent(alert, name);
    boolean over = alert.resolvedAt() != null;
    int count = last.map(Alerts.Sent::count).orElse(0);
    // An alert that was resolved during the pager's outage is still sent, followed by its
    // resolution.
    if (last.isEmpty()
        || (!over && Cooldown.hasPassed(last.get().at(), repeatEvery, ledger.now()))) {
      sendMessage(name, alert, ++count, false);
    }
    if (over && last.filter(Alerts.Sent::resolved).isEmpty()) {
      sendMessage(name, alert, count + 1, true);
    }
  }

  private void sendMessage(String name, Alerts.Alert alert, int count, boolean resolved) {
    String incident = "staygone-" + ledger.id() + "-" + alert.number();
    requireNonNull(pagers.get(name))
        .send(
            new Pager.Message(
                incident + "-" + (resolved ? "resolved" : count),
                incident,
                EnumNames.of(alert.topic().kind()),
                alert.topic().subject(),
                alert.summary(),
                alert.nextStep(),
                // Alertmanager refuses an alert that begins after its end.
                Collections.min(List.of(alert.raisedAt(), ledger.now())),
                resolved));
    ledger.write(
        shared ->
            Alerts.in(shared)
                .markSent(alert, name, new Alerts.Sent(count, ledger.now(), resolved)));
  }

  private Optional<Alerts.Sent> sent(Alerts.Alert alert, String name) {
    return ledger.read(shared -> Alerts.in(shared).sent(alert, name));
  }

  private List<Alerts.Alert> unclosed() {
    return ledger.read(shared -> Alerts.in(shared).unclosed());
  }
}
