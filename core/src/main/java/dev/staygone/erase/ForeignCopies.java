package dev.staygone.erase;

import static java.util.Objects.requireNonNull;

import dev.staygone.audit.Foreign;
import dev.staygone.audit.ForeignBinding;
import dev.staygone.ledger.ErasureLog;
import dev.staygone.ledger.ForeignStores;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Copy;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Others' stores as copies. A sweep only reads them, and does so each time, since others write
 * there.
 */
record ForeignCopies(Ledger ledger, Map<String, Foreign> sinks, Sweep sweep) {
  /**
   * Call it holding {@link Stores#LOCK}.
   *
   * @param fixed the sink, if any, whose files a fix allows to be rewritten
   */
  void readBack(@Nullable String fixed) {
    ForeignBinding binding = new ForeignBinding(ledger, sinks);
    binding
        .configured()
        .forEach(
            (name, store) -> {
              if (store.retired()) {
                StoreCopies.declareRetired(sweep, store.copyName());
              } else {
                readBack(name, store, name.equals(fixed));
              }
            });
    for (ForeignStores.Entry store : binding.departed()) {
      if (store.retired()) {
        StoreCopies.declareRetired(sweep, store.copyName());
      } else {
        StoreCopies.declareDeparted(sweep, store.copyName(), store.name());
      }
    }
  }

  private void readBack(String name, ForeignStores.Entry store, boolean mayRewrite) {
    Foreign sink = requireNonNull(sinks.get(name));
    Set<Hash> keys =
        sweep.requests().stream()
            .flatMap(id -> sweep.keysOf(id).stream())
            .collect(Collectors.toSet());
    try {
      List<SourceLedger> sources = sourcesOf(name, sink, keys);
      if (sources.isEmpty()) {
        Copy.ReadBack unread =
            keys.isEmpty()
                ? Sweep.NO_RECORDS
                : Copy.ReadBack.clean(
                    Copy.Check.WORD,
                    "Nothing.",
                    "It was not read, since the config says that it holds only other sources' records.");
        sweep.requests().forEach(id -> note(id, store, unread));
        return;
      }
      ForeignScan scan = scan(sink, store, sources, keys);
      // After the scan, so that the new files lack whatever that did not find.
      Copy.ReadBack files =
          !store.owesRewrite()
              ? null
              : mayRewrite
                  ? sink.store().compact()
                  : Copy.ReadBack.pending("A fix removed rows, and has yet to rewrite the files.");
      sweep.requests().forEach(id -> judge(id, name, store, scan, files, sources.get(0)));
      if (files != null && files.clean()) {
        ledger.write(shared -> shared.foreignStores().markOwesRewrite(store, false));
      }
    } catch (Problem outage) {
      if (Thread.currentThread().isInterrupted()) {
        throw outage;
      }
      sweep
          .requests()
          .forEach(
              id ->
                  note(
                      id, store, Copy.ReadBack.pending(outage.reason() + " " + outage.nextStep())));
    }
  }

  private ForeignScan scan(
      Foreign sink, ForeignStores.Entry store, List<SourceLedger> sources, Set<Hash> keys) {
    ForeignScan scan = new ForeignScan(sink, sources, keys);
    if (!store.answered()) {
      ledger.write(shared -> shared.foreignStores().markRead(store, true));
    }
    return scan;
  }

  private List<SourceLedger> sourcesOf(String name, Foreign sink, Set<Hash> keys) {
    List<SourceLedger> all = ledger.sources();
    List<String> names = all.stream().flatMap(source -> source.names().stream()).toList();
    for (String listed : sink.sources()) {
      if (!names.contains(listed)) {
        throw Problem.badInput(
            "sinks.%s.sources names '%s', which is no source.".formatted(name, listed),
            Spelling.advice(listed, names));
      }
    }
    return all.stream()
        .filter(sink::mayHold)
        .filter(
            source ->
                LedgerCopies.pages(keys)
                    .anyMatch(
                        page -> !source.read(tables -> tables.records().find(page)).isEmpty()))
        .toList();
  }

  private void judge(
      String request,
      String name,
      ForeignStores.Entry store,
      ForeignScan scan,
      Copy.@Nullable ReadBack files,
      SourceLedger any) {
    Map<String, Long> held = scan.holds(sweep.keysOf(request));
    if (!held.isEmpty()) {
      note(
          request,
          store,
          Copy.ReadBack.pending(
              "It holds %d of the records. Have its owner remove them, or run: %s"
                  .formatted(
                      held.values().stream().mapToLong(Long::longValue).sum(),
                      held.keySet().stream()
                          .map(source -> fix(source, name))
                          .collect(Collectors.joining("; ")))));
    } else if (files != null) {
      note(
          request,
          store,
          files.clean()
              ? scan.around(files)
              : Copy.ReadBack.pending(
                  files.verified() + " To finish, run: " + fix(any.name(), name)));
    } else if (!isRewritten(request, store)) {
      note(request, store, scan.nothingFound());
    }
  }

  /** Whether an earlier sweep has already said more than a reading of the IDs can. */
  private boolean isRewritten(String request, ForeignStores.Entry store) {
    return ledger.read(shared -> shared.erasures().readings(request)).stream()
        .anyMatch(
            one ->
                one.copy().equals(store.copyName())
                    && one.state() == ErasureLog.CopyState.CLEAN
                    && (one.checked() == Copy.Check.BYTES || one.checked() == Copy.Check.QUERY));
  }

  private static String fix(String source, String sink) {
    return "staygone audit %s --sink %s --fix".formatted(source, sink);
  }

  private void note(String request, ForeignStores.Entry store, Copy.ReadBack found) {
    ledger.write(
        shared ->
            shared
                .erasures()
                .note(request, ErasureLog.Reading.of(store.copyName(), found, ledger.now())));
  }
}
