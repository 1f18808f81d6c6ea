package dev.staygone.app.connectors;

import dev.staygone.gate.Change;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Holds a sink to its contract, so that nothing it gets wrong can pass for a delivery. */
final class GuardedSink implements Sink {
  private final ConnectorGuard guard;
  private final Sink sink;

  GuardedSink(ConnectorGuard guard, Sink sink) {
    this.guard = guard;
    this.sink = sink;
  }

  @Override
  public String claim(String ledgerId) {
    return guard.call(() -> sink.claim(ledgerId));
  }

  @Override
  public Set<Hash> apply(List<Change> changes) {
    return guard.call(() -> amongThose(changes, sink.apply(List.copyOf(changes))));
  }

  @Override
  public Optional<Location> location() {
    return GuardedLocation.of(guard, sink::location);
  }

  @Override
  public Optional<BatchMarks> batchMarks() {
    return guard.capability(BatchMarks.class, sink::batchMarks).map(GuardedMarks::new);
  }

  @Override
  public boolean isLocal() {
    return guard.describe(sink::isLocal, false);
  }

  @Override
  public boolean takesVectors() {
    return guard.describe(sink::takesVectors, false);
  }

  @Override
  public Optional<Inventory> inventory() {
    return guard.capability(Inventory.class, sink::inventory).map(this::guarded);
  }

  @Override
  public Optional<ErasableCopy> erasableCopy() {
    return guard.capability(ErasableCopy.class, sink::erasableCopy).map(GuardedCopy::new);
  }

  @Override
  public Optional<Ownership> ownership() {
    return guard
        .capability(Ownership.class, sink::ownership)
        .map(ownership -> () -> guard.call(ownership::ledgerId));
  }

  /** A broken sink has no index, so that a search uses another. */
  @Override
  public Optional<KeywordIndex> keywordIndex() {
    return guard
        .describe(sink::keywordIndex, Optional.<KeywordIndex>empty())
        .map(
            index ->
                (query, wantsMore) ->
                    guard.runWith(call -> index.search(query, guarded(call, wantsMore))));
  }

  @Override
  public Optional<VectorIndex> vectorIndex() {
    return guard
        .describe(sink::vectorIndex, Optional.<VectorIndex>empty())
        .map(
            index ->
                (query, floor, wantsMore) ->
                    guard.runWith(call -> index.search(query, floor, guarded(call, wantsMore))));
  }

  @Override
  public void close() {
    guard.close(sink::close);
  }

  /**
   * A key from outside the batch may stand for one that did fail, so the whole batch is repeated.
   */
  private Set<Hash> amongThose(List<Change> changes, Set<Hash> failed) {
    if (guard.present(failed).isEmpty()) {
      return Set.of();
    }
    if (!changes.stream().map(Change::key).collect(Collectors.toSet()).containsAll(failed)) {
      throw guard.violation("reported the failure of a key that it was not given");
    }
    return Set.copyOf(failed);
  }

  private Inventory guarded(Inventory inventory) {
    if (inventory instanceof FullInventory full) {
      return new GuardedInventory(full);
    }
    return (source, records) ->
        guard.runWith(call -> inventory.scan(source, call.consumer(records)));
  }

  private Predicate<Match> guarded(ConnectorGuard.Call call, Predicate<Match> wantsMore) {
    return match -> {
      boolean[] more = new boolean[1];
      call.back(() -> more[0] = wantsMore.test(guard.present(match)));
      return more[0];
    };
  }

  private final class GuardedInventory implements FullInventory {
    private final FullInventory inventory;

    GuardedInventory(FullInventory inventory) {
      this.inventory = inventory;
    }

    /** Passed on as it is, since a store may have a cheaper way to scan without the chunks. */
    @Override
    public void scan(String source, Consumer<Stored> records) {
      guard.runWith(call -> inventory.scan(source, call.consumer(records)));
    }

    @Override
    public void scan(String source, Consumer<Stored> records, Consumer<Chunk> chunks) {
      guard.runWith(call -> inventory.scan(source, call.consumer(records), call.consumer(chunks)));
    }
  }

  private final class GuardedMarks implements BatchMarks {
    private final BatchMarks marks;

    GuardedMarks(BatchMarks marks) {
      this.marks = marks;
    }

    @Override
    public long latest() {
      return guard.call(marks::latest);
    }

    @Override
    public Set<Hash> apply(List<Change> changes, long batch) {
      return guard.call(() -> amongThose(changes, marks.apply(List.copyOf(changes), batch)));
    }

    @Override
    public void fences(ObjLongConsumer<Hash> fences) {
      guard.runWith(
          call ->
              marks.fences(
                  (key, fence) -> call.back(() -> fences.accept(guard.present(key), fence))));
    }
  }

  private final class GuardedCopy implements ErasableCopy {
    private final ErasableCopy copy;

    GuardedCopy(ErasableCopy copy) {
      this.copy = copy;
    }

    @Override
    public void erase(Set<Hash> keys) {
      guard.run(() -> copy.erase(Collections.unmodifiableSet(keys)));
    }

    @Override
    public boolean erasesBesideDeliveries() {
      return guard.describe(copy::erasesBesideDeliveries, false);
    }

    @Override
    public boolean scrub() {
      return guard.call(copy::scrub);
    }

    @Override
    public ReadBack verify(Set<Hash> keys) {
      return guard.call(() -> copy.verify(Collections.unmodifiableSet(keys)));
    }
  }
}
