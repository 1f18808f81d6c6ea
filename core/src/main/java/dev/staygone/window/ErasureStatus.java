package dev.staygone.window;

import static java.util.stream.Collectors.joining;

import dev.staygone.ledger.ErasureLog;
import dev.staygone.ledger.Ledger;
import dev.staygone.spi.Advice;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pending erasure requests, measured against their window.
 *
 * @param age of the oldest request
 * @param advice what the oldest request waits for
 */
public record ErasureStatus(
    long pending,
    Duration age,
    Duration erasureWindow,
    Proof.State window,
    @Nullable Advice advice) {
  static ErasureStatus read(Ledger ledger, Duration window) {
    return ledger.read(
        shared -> {
          List<ErasureLog.Request> pending = shared.erasures().pending();
          if (pending.isEmpty()) {
            return new ErasureStatus(0, Duration.ZERO, window, Proof.State.MET, null);
          }
          ErasureLog.Request oldest = pending.get(0);
          Duration age =
              Collections.max(
                  List.of(Duration.ZERO, Duration.between(oldest.requestedAt(), ledger.now())));
          String copies =
              shared.erasures().readings(oldest.id()).stream()
                  .filter(one -> one.state() == ErasureLog.CopyState.PENDING)
                  .map(ErasureLog.Reading::copy)
                  .collect(joining(", "));
          // Widening the window later does not extend an existing request's deadline.
          Instant deadline = oldest.deadline();
          Duration limit =
              deadline == null
                  ? window
                  : Collections.min(
                      List.of(window, Duration.between(oldest.requestedAt(), deadline)));
          Proof.State state =
              age.compareTo(limit) > 0
                  ? Proof.State.BREACHED
                  : age.compareTo(limit.dividedBy(2)) > 0 ? Proof.State.AT_RISK : Proof.State.MET;
          return new ErasureStatus(
              pending.size(),
              age,
              limit,
              state,
              new Advice(
                  "Request "
                      + oldest.id()
                      + (copies.isEmpty()
                          ? " has not been carried out."
                          : " waits for: " + copies + "."),
                  "See why, and try again: staygone erasures resume"));
        });
  }
}
