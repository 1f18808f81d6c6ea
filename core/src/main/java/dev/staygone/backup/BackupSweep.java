package dev.staygone.backup;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.ErasureLog;
import dev.staygone.ledger.Ledger;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Problem;
import dev.staygone.storage.lock.Locks;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Takes erasure requests through every backup. A backup matters only to the requests that were
 * committed after it began.
 */
public final class BackupSweep {
  private static final String REGISTRY = "backups";
  private static final String UNKNOWN = "old ledger in the data folder";
  private static final String MOVED = "backups moved away";
  private static final String RETIRED = "backups retired";
  private static final String OTHERS = "backups by other tools";

  private final Ledger ledger;
  private final BackupInventory inventory;
  private final OldLedgers oldLedgers;
  private final List<Request> requests;

  /** One request, and what this sweep has found for it. */
  private static final class Request {
    final String id;
    final List<ErasureLog.Erased> records;
    final List<ErasureLog.Reading> earlier;
    final List<ErasureLog.Reading> readings = new ArrayList<>();
    final List<Instant> expiries = new ArrayList<>();
    int retired;

    Request(String id, ErasureLog log) {
      this.id = id;
      this.records = log.records(id);
      this.earlier = log.readings(id);
    }

    boolean hasCleaned(Backup backup) {
      return earlier.stream()
          .anyMatch(
              one ->
                  one.copy().equals(backup.copyName())
                      && one.state() == ErasureLog.CopyState.CLEAN);
    }
  }

  BackupSweep(
      Ledger ledger,
      BackupInventory inventory,
      OldLedgers oldLedgers,
      Collection<String> requests) {
    this.ledger = ledger;
    this.inventory = inventory;
    this.oldLedgers = oldLedgers;
    this.requests =
        ledger.read(
            shared -> requests.stream().map(id -> new Request(id, shared.erasures())).toList());
  }

  public void cleanRegistered() {
    try (Locks.Held unused = ledger.locks().acquire(BackupInventory.LOCK)) {
      try {
        oldLedgers.registerAll();
      } catch (Problem problem) {
        note(requests, UNKNOWN, pending(problem));
      }
      BackupRegistry registry = new BackupRegistry(ledger);
      List<Backup> all = registry.all();
      Map<String, Map<String, Long>> numbers =
          all.isEmpty()
              ? Map.of()
              : registry.erasureNumbers(
                  requests.stream().collect(Collectors.toMap(one -> one.id, one -> one.records)));
      for (Backup backup : all) {
        visit(
            backup,
            requests.stream()
                .filter(
                    one ->
                        !backup.isAfter(requireNonNull(numbers.get(one.id)))
                            && !one.hasCleaned(backup))
                .toList());
      }
    } catch (Problem problem) {
      note(requests, REGISTRY, pending(problem));
    }
    ledger.write(shared -> requests.stream().mapToInt(one -> save(one, shared.erasures())).sum());
  }

  private void visit(Backup backup, List<Request> exposed) {
    String name = backup.copyName();
    List<Request> open = new ArrayList<>(exposed);
    try {
      if (inventory.removeLeftovers(backup).state() == Backup.State.DISCARDED) {
        return;
      }
      switch (inventory.statusOf(backup)) {
        case PRESENT -> {
          // Check the file itself too, since someone may have put back an uncleaned version of it.
          LedgerFileReader file = new LedgerFileReader(ledger, backup.path());
          requests.stream()
              .filter(one -> !exposed.contains(one) && !file.hasErased(one.records))
              .forEach(open::add);
          if (!open.isEmpty()) {
            note(open, name, inventory.clean(backup));
          }
        }
        case MISSING ->
            inventory
                .expiryOf(backup)
                .ifPresentOrElse(
                    expiry -> open.forEach(one -> one.expiries.add(expiry)),
                    () ->
                        note(
                            open,
                            name,
                            ErasableCopy.ReadBack.pending(
                                "It is no longer where it was written. Give its new place to 'staygone backups register FILE' or, once it is destroyed, run: staygone backups retire "
                                    + backup.id())));
        case UNREADABLE ->
            note(
                open,
                name,
                ErasableCopy.ReadBack.pending(
                    "Its file cannot be read. Check its permissions or, once it is destroyed, run: staygone backups retire "
                        + backup.id()));
        case RETIRED -> open.forEach(one -> one.retired++);
        case UNFINISHED, EXPIRED, IN_USE -> {}
      }
    } catch (Problem problem) {
      note(open, name, pending(problem));
    }
  }

  private static ErasableCopy.ReadBack pending(Problem problem) {
    if (Thread.currentThread().isInterrupted()) {
      throw problem;
    }
    return ErasableCopy.ReadBack.pending(problem.reason() + " " + problem.nextStep());
  }

  private void note(List<Request> open, String copy, ErasableCopy.ReadBack found) {
    open.forEach(one -> one.readings.add(ErasureLog.Reading.of(copy, found, ledger.now())));
  }

  private int save(Request request, ErasureLog.Writer log) {
    request.earlier.stream()
        .filter(
            one ->
                one.state() != ErasureLog.CopyState.CLEAN
                    && (one.copy().startsWith("backup") || one.copy().startsWith("old ledger ")))
        .forEach(one -> log.forget(request.id, one.copy()));
    if (!request.expiries.isEmpty()) {
      request.readings.add(
          ErasureLog.Reading.unchecked(
              MOVED,
              ErasureLog.CopyState.NOT_COVERED,
              count(request.expiries.size())
                  + " from before the request could not be reached, and may hold the records. The config declares how long backups are kept.",
              ledger.now(),
              Collections.max(request.expiries)));
    }
    if (request.retired > 0) {
      request.readings.add(
          ErasureLog.Reading.unchecked(
              RETIRED,
              ErasureLog.CopyState.RETIRED,
              "A person has declared "
                  + count(request.retired)
                  + " from before the request destroyed.",
              ledger.now(),
              null));
    }
    return request.readings.stream().mapToInt(reading -> log.note(request.id, reading)).sum();
  }

  private static String count(int backups) {
    return backups + (backups == 1 ? " backup" : " backups");
  }

  /**
   * Records that backups by other tools are not covered. Call it last: until the other copies are
   * clean, a new backup of one could still include the records.
   */
  public void noteUnregistered() {
    Instant now = ledger.now();
    Instant expires = inventory.expiryIfWrittenAt(now).orElse(null);
    var reading =
        ErasureLog.Reading.unchecked(
            OTHERS,
            ErasureLog.CopyState.NOT_COVERED,
            "Any dump, snapshot, WAL archive or copied file of the ledger or of a sink may hold the records. "
                + (expires == null
                    ? "The config does not declare how long backups are kept."
                    : "The config declares how long backups are kept."),
            now,
            expires);
    ledger.write(
        shared -> requests.stream().mapToInt(one -> shared.erasures().note(one.id, reading)).sum());
  }
}
