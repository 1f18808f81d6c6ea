package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Commits an erasure request: from then on its records are unretrievable, and barred for good. */
public final class ErasureGate {
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private ErasureGate() {}

  /**
   * Some records of one source.
   *
   * @param latecomers finds, under the source's lock, those that came after these were chosen
   */
  public record Target(
      SourceLedger source, Set<Hash> keys, Function<Tables, Set<Hash>> latecomers) {
    public Target(SourceLedger source, Set<Hash> keys) {
      this(source, keys, tables -> Set.of());
    }
  }

  /**
   * A data subject, by keyed hash, and whether new records are held in every source or only in the
   * targets.
   */
  public record Subject(Hash key, boolean everywhere) {}

  /** What is kept with a request. The window may be left to the first sweep. */
  public record Terms(
      ErasureLog.Basis basis,
      @Nullable Subject subject,
      List<ErasureLog.Unsearched> unsearched,
      @Nullable Duration window) {}

  public static ErasureLog.Request erase(
      Ledger ledger, List<Target> targets, ErasureLog.Basis basis, Operator operator) {
    return erase(ledger, targets, new Terms(basis, null, List.of(), null), operator);
  }

  /** One transaction covers every source, so that no crash leaves half a request. */
  public static ErasureLog.Request erase(
      Ledger ledger, List<Target> targets, Terms terms, Operator operator) {
    // In one order, so that two requests cannot each hold a lock that the other wants.
    List<Target> ordered =
        targets.stream().sorted(Comparator.comparingInt(target -> target.source().id())).toList();
    ordered.forEach(target -> target.source().noteTime());
    ErasureLog.Request request =
        ledger.write(
            shared -> {
              ordered.forEach(target -> SourceState.lock(shared.sql, target.source()));
              ErasureLog.Request opened =
                  open(ledger, shared.sql, terms.basis(), operator, terms.window());
              terms.unsearched().forEach(one -> shared.erasures().add(opened, one));
              ordered.forEach(
                  target ->
                      target
                          .source()
                          .writeWithin(
                              shared.sql, tx -> erase(tx, opened, target, terms.subject())));
              return opened;
            });
    ordered.forEach(target -> ledger.copyToJournal(target.source()));
    return request;
  }

  static ErasureLog.Request open(
      Ledger ledger,
      Sql sql,
      ErasureLog.Basis basis,
      Operator operator,
      @Nullable Duration window) {
    Instant now = ledger.now();
    Hash unique =
        ledger
            .hasher("erasure")
            .hash(new Hash(now.toEpochMilli(), new Catalog(sql).draw()).bytes());
    var request =
        new ErasureLog.Request(
            STAMP.format(now) + "-" + unique.toString().substring(0, 8),
            now,
            operator.name(),
            operator.reason(),
            basis,
            null,
            window == null ? null : now.plus(window));
    new ErasureLog(sql).add(request);
    return request;
  }

  private static Hash erase(
      Transaction tx, ErasureLog.Request request, Target target, @Nullable Subject subject) {
    Set<Hash> keys = new HashSet<>(target.keys());
    keys.addAll(target.latecomers().apply(tx));
    if (subject != null) {
      tx.transitions.subjects.add(subject.key(), subject.everywhere());
    }
    return erase(tx, request, keys);
  }

  /** Returns the link of the request's entry in the decision log. */
  static Hash erase(Transaction tx, ErasureLog.Request request, Set<Hash> keys) {
    Operator operator = new Operator(request.requestedBy(), request.reference());
    List<Hash> all = keys.stream().sorted().toList();
    List<ErasureLog.Erased> erased = new ArrayList<>();
    for (int from = 0; from < all.size(); from += Paged.SIZE) {
      List<Hash> page = all.subList(from, Math.min(all.size(), from + Paged.SIZE));
      tx.transitions.flush();
      Set<Hash> held = new RecordTraces(tx).holding(page);
      page.forEach(
          key -> erased.add(new ErasureLog.Erased(tx.source.id(), key, held.contains(key))));
      new RecordTraces(tx).remove(page);
      tx.transitions.rows.load(page);
      page.forEach(key -> tx.transitions.erase(key, operator.actor()));
    }
    Hash link =
        tx.decisions()
            .append(
                tx,
                operator,
                Decisions.Action.ERASE,
                "request " + request.id() + ", " + all.size() + " records",
                null);
    tx.erasures().addSource(request, tx.source.id(), link, erased);
    return link;
  }
}
