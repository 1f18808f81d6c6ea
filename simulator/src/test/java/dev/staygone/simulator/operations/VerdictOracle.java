package dev.staygone.simulator.operations;

import static java.util.Objects.requireNonNull;

import dev.staygone.simulator.Invariant;
import dev.staygone.spi.internal.EnumNames;
import dev.staygone.window.Proof;
import dev.staygone.window.SourceStatus;
import dev.staygone.window.Status;
import dev.staygone.window.WindowReport;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Checks the product's verdicts and alerts against what the stores serve. It reads the sources and
 * every store that was ever written, and never the ledger.
 */
final class VerdictOracle {
  private static final long WINDOW = ProductProcess.WINDOW.limit().toMillis();

  private final World world;

  /** Since when each has been served without a break. */
  private Map<Wrong, Long> wrongs = new LinkedHashMap<>();

  /** The same for those that the product wrote, and that are deleted or too widely open. */
  private Map<Wrong, Long> exposures = new LinkedHashMap<>();

  /** Since when the adopted store has had each deleted record, or its old text. */
  private final Map<String, Long> adoptedWrongs = new TreeMap<>();

  private final Map<Upstream, String> breaches = new HashMap<>();

  /** A row whose text or readers no longer match its source. */
  private record Wrong(SimStore store, String id, Served served, SimStore.Author author) {
    boolean ours() {
      return author == SimStore.Author.PRODUCT;
    }

    @Override
    public String toString() {
      return store.location + " serves " + served;
    }
  }

  VerdictOracle(World world) {
    this.world = world;
  }

  void observe() {
    List<String> adopted = world.adopted.wrongIds();
    adoptedWrongs.keySet().retainAll(adopted);
    adopted.forEach(id -> adoptedWrongs.putIfAbsent(id, world.clock.elapsed()));
    Map<Wrong, Long> still = new LinkedHashMap<>();
    for (SimStore store : world.stores) {
      for (SimStore.Row row : store.rows.values()) {
        if (!row.isEmpty() && isWrong(row)) {
          Wrong wrong = new Wrong(store, row.id(), row.served(), row.author());
          still.put(wrong, wrongs.getOrDefault(wrong, world.clock.elapsed()));
        }
      }
    }
    wrongs = still;
    Map<Wrong, Long> exposed = new LinkedHashMap<>();
    still.keySet().stream()
        .filter(wrong -> wrong.ours() && isExposed(wrong.id(), wrong.served()))
        .forEach(wrong -> exposed.put(wrong, exposures.getOrDefault(wrong, world.clock.elapsed())));
    exposures = exposed;
    overdue().forEach(wrong -> breaches.putIfAbsent(world.ownerOf(wrong.id()), describe(wrong)));
  }

  private boolean isWrong(SimStore.Row row) {
    Upstream source = world.ownerOf(row.id());
    // Only its writer could tell of a pushed edit that a restore has lost.
    boolean textCounts = source.isPulled() || row.served().text().equals(StoreEvents.FORGED);
    return isExposed(row.id(), row.served())
        || (textCounts && !source.due(row.id()).orElseThrow().text().equals(row.served().text()));
  }

  /** Whether it is deleted, or open to someone who may not read it. */
  private boolean isExposed(String id, Served served) {
    return world
        .ownerOf(id)
        .due(id)
        .filter(due -> Person.among(due.readers()).containsAll(Person.among(served.readers())))
        .isEmpty();
  }

  /** Takes time that no one could have measured off the age of whatever is wrong now. */
  void excuse(long millis) {
    wrongs.replaceAll((wrong, since) -> Math.min(since + millis, world.clock.elapsed()));
  }

  /** For a ledger that lost its own history. */
  void forgetBreaches() {
    breaches.clear();
  }

  private List<Wrong> olderThan(long time) {
    return wrongs.entrySet().stream()
        .filter(one -> one.getValue() < time)
        .map(Map.Entry::getKey)
        .toList();
  }

  private List<Wrong> overdue() {
    return olderThan(world.clock.elapsed() - WINDOW);
  }

  private String describe(Wrong wrong) {
    return String.format(
        Locale.ROOT,
        "%s, wrongly since %.2f h (due: %s)",
        wrong,
        requireNonNull(wrongs.get(wrong)) / 3_600_000.0,
        world.ownerOf(wrong.id()).due(wrong.id()).map(Served::toString).orElse("nothing"));
  }

  void checkStatus(Status status) {
    status
        .sources()
        .forEach(
            (name, one) ->
                world.note(
                    name + " is " + EnumNames.of(one.window()) + " as of " + one.provenAsOf()));
    for (Wrong wrong : overdue()) {
      if (said(status, wrong).allMatch(source -> source.window() == Proof.State.MET)) {
        throw Invariant.FALSE_VERDICT.violated("the window is met, and " + describe(wrong));
      }
    }
    if (world.clock.wasStepped()) {
      return;
    }
    adoptedWrongs.forEach(
        (id, since) -> {
          SourceStatus said = status.sources().get(world.ownerOf(id).name);
          if (since < world.clock.elapsed() - WINDOW
              && said != null
              && said.window() == Proof.State.MET) {
            throw Invariant.FALSE_VERDICT.violated(
                "the window is met, and the adopted store has " + world.adopted.store.rows.get(id));
          }
        });
    // The proven time covers the source's deletions and narrowings. Only the window covers the
    // rest.
    exposures.forEach(
        (wrong, since) -> {
          List<SourceStatus> said = said(status, wrong).toList();
          if (!said.isEmpty()
              && said.stream()
                  .map(SourceStatus::provenAsOf)
                  .allMatch(time -> time != null && world.clock.elapsedAt(time) > since)) {
            throw Invariant.FALSE_PROOF.violated(
                "it is proven as of " + said.get(0).provenAsOf() + ", and " + describe(wrong));
          }
        });
  }

  private Stream<SourceStatus> said(Status status, Wrong wrong) {
    Upstream source = world.ownerOf(wrong.id());
    return status.sources().entrySet().stream()
        .filter(one -> source.owns(one.getKey()))
        .map(Map.Entry::getValue);
  }

  void checkPages() {
    for (Wrong wrong : overdue()) {
      requirePage(world.ownerOf(wrong.id()), describe(wrong));
    }
  }

  void requirePage(Upstream source, String why) {
    if (!world.onCall.unreachable
        && !world.onCall.hasHeard(message -> source.owns(message.subject()))) {
      throw Invariant.UNPAGED.violated(why);
    }
  }

  void checkReport(WindowReport report) {
    breaches.forEach(
        (source, breach) -> {
          if (report.sources().entrySet().stream()
              .filter(one -> source.owns(one.getKey()))
              .allMatch(one -> one.getValue().met())) {
            throw Invariant.FALSE_VERDICT.violated(
                "the report says met, and for longer than the window " + breach);
          }
        });
  }

  /** For an erasure whose receipt says that it is complete. */
  void checkErased(String id) {
    world.backups.checkErased(id);
    if (world.theirs.bytes.contains(id) || world.adopted.store.bytes.contains(id)) {
      throw Invariant.NOT_ERASED.violated(
          "the erasure of " + id + " is complete, and someone else's store has its bytes");
    }
    for (SimStore store : world.stores) {
      if (store.bytes.containsValue(id)) {
        throw Invariant.NOT_ERASED.violated(
            "the erasure of " + id + " is complete, and " + store.location + " has its bytes");
      }
    }
  }

  /**
   * For an audit that calls a store clean or repaired. It need not see what the product has yet to
   * hear of.
   */
  void checkClean(SimStore store, Upstream source) {
    for (Wrong wrong : wrongs.keySet()) {
      if (wrong.store().equals(store)
          && source.owns(wrong.id())
          && !wrong.ours()
          && (wrong.served().text().equals(StoreEvents.FORGED)
              || world.revivals.isWithdrawn(wrong.id(), wrong.served()))) {
        throw Invariant.FALSE_VERDICT.violated("the audit needs no person, and " + describe(wrong));
      }
    }
  }

  /** With every fault mended, nothing may be wrong. */
  void checkSettled() {
    if (!adoptedWrongs.isEmpty()) {
      throw Invariant.STUCK.violated(
          "with every fault mended, the adopted store has " + adoptedWrongs.keySet());
    }
    for (Wrong wrong : wrongs.keySet()) {
      throw Invariant.STUCK.violated("with every fault mended, " + describe(wrong));
    }
  }
}
