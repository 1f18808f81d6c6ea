package dev.staygone.erase;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.ErasureLog;
import dev.staygone.ledger.Ledger;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Takes every pending request through every copy. The requests share each copy's compaction. */
final class ErasureSweep {
  static final ErasableCopy.ReadBack NO_RECORDS =
      ErasableCopy.ReadBack.clean(
          ErasableCopy.Check.QUERY, "No record matched, so there was nothing to look for.", "");

  private static final int MOST_KEYS = 200_000;

  private final Ledger ledger;
  private final Map<String, List<Hash>> requests = new LinkedHashMap<>();

  /** For each request, the sinks that an earlier sweep found clean. */
  private final Map<String, Map<String, SinkCopy>> cleanEarlier = new ConcurrentHashMap<>();

  /** Takes the oldest requests, up to a number of records that fits in memory. */
  ErasureSweep(Ledger ledger, List<ErasureLog.Request> pending) {
    this.ledger = ledger;
    long keys = 0;
    for (Iterator<ErasureLog.Request> rest = pending.iterator();
        rest.hasNext() && keys < MOST_KEYS; ) {
      String id = rest.next().id();
      List<Hash> own =
          ledger.read(shared -> shared.erasures().records(id)).stream()
              .map(ErasureLog.Erased::key)
              .toList();
      requests.put(id, own);
      keys += own.size();
    }
  }

  Set<String> requests() {
    return requests.keySet();
  }

  List<Hash> keysOf(String request) {
    return requireNonNull(requests.get(request));
  }

  /** Skips the requests for which the copy is already clean. */
  void erase(RegisteredCopy registered) {
    List<String> open = openAt(registered.name());
    if (registered.copy() instanceof SinkCopy sink) {
      requests.keySet().stream()
          .filter(id -> !open.contains(id) && !keysOf(id).isEmpty())
          .forEach(
              id ->
                  cleanEarlier
                      .computeIfAbsent(id, first -> new ConcurrentSkipListMap<>())
                      .put(registered.name(), sink));
    }
    erase(
        registered.name(),
        keys -> {
          registered.copy().erase(keys);
          return registered.copy().verify(keys);
        });
  }

  /** The same, for a copy that is erased and read back in one step. */
  void erase(String copy, Function<Set<Hash>, ErasableCopy.ReadBack> eraseAndVerify) {
    erase(copy, false, eraseAndVerify);
  }

  /**
   * The same, for a copy that may have a subject's rows which the ledger has never seen, so that no
   * key names them.
   */
  void eraseEvenWithoutKeys(
      String copy, Function<Set<Hash>, ErasableCopy.ReadBack> eraseAndVerify) {
    erase(copy, true, eraseAndVerify);
  }

  private void erase(
      String copy, boolean withoutKeys, Function<Set<Hash>, ErasableCopy.ReadBack> eraseAndVerify) {
    List<String> open = openAt(copy);
    Set<Hash> keys = open.stream().flatMap(id -> keysOf(id).stream()).collect(Collectors.toSet());
    ErasableCopy.ReadBack found = NO_RECORDS;
    try {
      if (!keys.isEmpty() || (withoutKeys && !open.isEmpty())) {
        found = eraseAndVerify.apply(keys);
      }
    } catch (Problem outage) {
      if (Thread.currentThread().isInterrupted()) {
        throw outage;
      }
      found = ErasableCopy.ReadBack.pending(outage.reason() + " " + outage.nextStep());
    }
    note(open, ErasureLog.Reading.of(copy, found, ledger.now()));
  }

  /** The copies that some request still waits for. */
  Set<String> pendingCopies() {
    return requests.keySet().stream()
        .flatMap(id -> ledger.read(shared -> shared.erasures().readings(id)).stream())
        .filter(one -> one.state() == ErasureLog.CopyState.PENDING)
        .map(ErasureLog.Reading::copy)
        .collect(Collectors.toSet());
  }

  /** Records the state of a copy that cannot be erased or read back. */
  void declare(String copy, ErasureLog.CopyState state, String why) {
    note(
        openAt(copy),
        state == ErasureLog.CopyState.PENDING
            ? ErasureLog.Reading.of(copy, ErasableCopy.ReadBack.pending(why), ledger.now())
            : ErasureLog.Reading.unchecked(copy, state, why, ledger.now(), null));
  }

  /** Completes the requests that have no pending copy. Call it after every copy was visited. */
  void completeCleanRequests() {
    for (String id : requests.keySet()) {
      if (ledger.read(shared -> shared.erasures().readings(id)).stream()
          .noneMatch(one -> one.state() == ErasureLog.CopyState.PENDING)) {
        cleanEarlier.getOrDefault(id, Map.of()).forEach((name, sink) -> readAgain(id, name, sink));
      }
      ledger.write(
          shared ->
              shared.erasures().readings(id).stream()
                      .anyMatch(one -> one.state() == ErasureLog.CopyState.PENDING)
                  ? 0
                  : shared.erasures().complete(id, ledger.now()));
    }
  }

  /** Another job may have put the records back while the request waited for some other copy. */
  private void readAgain(String request, String name, SinkCopy sink) {
    ErasableCopy.ReadBack found;
    try {
      Set<Hash> keys = Set.copyOf(keysOf(request));
      sink.delivery().deliverer(sink.to()).checkStore();
      found = sink.verify(keys);
      if (!found.clean()) {
        // Some stores report clean only right after a rewrite.
        sink.erase(keys);
        found = sink.verify(keys);
      }
    } catch (Problem outage) {
      if (Thread.currentThread().isInterrupted()) {
        throw outage;
      }
      // Keep the earlier reading. Otherwise two sinks that are never up together would block the
      // request for good.
      return;
    }
    ErasureLog.Reading reading = ErasureLog.Reading.of(name, found, ledger.now());
    if (reading.state() == ErasureLog.CopyState.PENDING) {
      note(List.of(request), reading);
    }
  }

  private List<String> openAt(String copy) {
    return requests.keySet().stream()
        .filter(
            id ->
                ledger.read(shared -> shared.erasures().readings(id)).stream()
                    .noneMatch(
                        one ->
                            one.copy().equals(copy) && one.state() == ErasureLog.CopyState.CLEAN))
        .toList();
  }

  private void note(List<String> ids, ErasureLog.Reading reading) {
    if (!ids.isEmpty()) {
      ledger.write(
          shared -> ids.stream().mapToInt(id -> shared.erasures().note(id, reading)).sum());
    }
  }
}
