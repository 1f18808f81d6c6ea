package dev.staygone.erase;

import dev.staygone.ledger.ErasureLog;
import dev.staygone.ledger.Ledger;
import dev.staygone.spi.internal.Cooldown;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * The service's job for pending erasure requests. A compaction blocks every writer, so it pauses
 * between sweeps.
 */
public final class ErasureJob implements Runnable {
  private static final int REST_FACTOR = 10;
  private static final Duration FIRST_RETRY = Duration.ofSeconds(5);

  private final Erasures erasures;
  private final Ledger ledger;
  private final Duration longestWait;
  private List<ErasureLog.Request> stuck = List.of();
  private Duration retry = Duration.ZERO;
  private Instant ended = Instant.EPOCH;
  private Duration rest = Duration.ZERO;

  public ErasureJob(Erasures erasures, Ledger ledger, Duration window) {
    this.erasures = erasures;
    this.ledger = ledger;
    this.longestWait = Collections.min(List.of(window.dividedBy(16), Duration.ofMinutes(30)));
  }

  @Override
  public void run() {
    erasures.fileReceipts();
    Instant began = ledger.now();
    List<ErasureLog.Request> pending = erasures.pending();
    // Back off while the same requests stay pending, such as on a Kafka topic. A new request skips
    // the backoff.
    boolean hasNewRequest = !stuck.containsAll(pending);
    if (pending.isEmpty()
        || !Cooldown.hasPassed(ended, hasNewRequest ? rest : rest.plus(retry), began)) {
      return;
    }
    stuck = erasures.resume().stream().filter(pending::contains).toList();
    retry = bounded(hasNewRequest ? FIRST_RETRY : retry.multipliedBy(2));
    ended = ledger.now();
    rest = bounded(Duration.between(began, ended).multipliedBy(REST_FACTOR));
  }

  private Duration bounded(Duration wait) {
    return Collections.min(List.of(wait, longestWait));
  }
}
