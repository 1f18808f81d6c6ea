package dev.staygone.app.connectors;

import dev.staygone.gate.Change;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import dev.staygone.spi.PostgresTable;
import dev.staygone.spi.SearchFilter;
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
final class CheckedSink implements Sink {
  private final ConnectorCalls calls;
  private final Sink sink;

  CheckedSink(ConnectorCalls calls, Sink sink) {
    this.calls = calls;
    this.sink = sink;
  }

  @Override
  public String claim(String ledgerId) {
    return calls.call(() -> sink.claim(ledgerId));
  }

  @Override
  public Set<Hash> apply(List<Change> changes) {
    return calls.call(() -> amongThose(changes, sink.apply(List.copyOf(changes))));
  }

  @Override
  public Optional<Location> location() {
    return CheckedLocation.of(calls, sink::location);
  }

  @Override
  public Optional<BatchMarks> batchMarks() {
    return calls.capability(BatchMarks.class, sink::batchMarks).map(CheckedMarks::new);
  }

  @Override
  public String layout() {
    return calls.describe(sink::layout, "");
  }

  @Override
  public boolean isLocal() {
    return calls.describe(sink::isLocal, false);
  }

  @Override
  public boolean takesVectors() {
    return calls.describe(sink::takesVectors, false);
  }

  @Override
  public Optional<Inventory> inventory() {
    return calls.capability(Inventory.class, sink::inventory).map(this::wrapped);
  }

  @Override
  public Optional<ErasableCopy> erasableCopy() {
    return calls.capability(ErasableCopy.class, sink::erasableCopy).map(CheckedCopy::new);
  }

  @Override
  public Optional<PostgresTable> postgresTable() {
    return calls.describe(sink::postgresTable, Optional.empty());
  }

  @Override
  public Optional<Ownership> ownership() {
    return calls
        .capability(Ownership.class, sink::ownership)
        .map(ownership -> () -> calls.call(ownership::ledgerId));
  }

  /** A broken sink has no index, so that a search uses another. */
  @Override
  public Optional<KeywordIndex> keywordIndex() {
    return calls
        .describe(sink::keywordIndex, Optional.<KeywordIndex>empty())
        .map(CheckedKeywords::new);
  }

  @Override
  public Optional<VectorIndex> vectorIndex() {
    return calls
        .describe(sink::vectorIndex, Optional.<VectorIndex>empty())
        .map(CheckedVectors::new);
  }

  @Override
  public void close() {
    calls.close(sink::close);
  }

  /**
   * A key from outside the batch may stand for one that did fail, so the whole batch is repeated.
   */
  private Set<Hash> amongThose(List<Change> changes, Set<Hash> failed) {
    if (calls.present(failed).isEmpty()) {
      return Set.of();
    }
    if (!changes.stream().map(Change::key).collect(Collectors.toSet()).containsAll(failed)) {
      throw calls.violation("reported the failure of a key that it was not given");
    }
    return Set.copyOf(failed);
  }

  private Inventory wrapped(Inventory inventory) {
    if (inventory instanceof FullInventory full) {
      return new CheckedInventory(full);
    }
    return (source, records) ->
        calls.runWith(call -> inventory.scan(source, call.consumer(records)));
  }

  private Predicate<Match> wrapped(ConnectorCalls.Call call, Predicate<Match> wantsMore) {
    return match -> {
      boolean[] more = new boolean[1];
      call.back(() -> more[0] = wantsMore.test(calls.present(match)));
      return more[0];
    };
  }

  private final class CheckedKeywords implements KeywordIndex {
    private final KeywordIndex index;

    CheckedKeywords(KeywordIndex index) {
      this.index = index;
    }

    @Override
    public void search(String query, Predicate<Match> wantsMore) {
      search(query, SearchFilter.NONE, wantsMore);
    }

    @Override
    public void search(String query, SearchFilter filter, Predicate<Match> wantsMore) {
      calls.runWith(call -> index.search(query, filter, wrapped(call, wantsMore)));
    }

    @Override
    public boolean hasPhrase(String query) {
      return calls.call(() -> index.hasPhrase(query));
    }

    @Override
    public List<Passage> passages(Hash key, long revision, int from, int to) {
      return calls.call(() -> calls.copyOf(index.passages(key, revision, from, to)));
    }

    @Override
    public List<Passage> bestPassages(Hash key, long revision, String query, int limit) {
      return calls.call(() -> calls.copyOf(index.bestPassages(key, revision, query, limit)));
    }
  }

  private final class CheckedVectors implements VectorIndex {
    private final VectorIndex index;

    CheckedVectors(VectorIndex index) {
      this.index = index;
    }

    @Override
    public void search(float[] query, float floor, Predicate<Match> wantsMore) {
      search(query, floor, SearchFilter.NONE, wantsMore);
    }

    @Override
    public void search(
        float[] query, float floor, SearchFilter filter, Predicate<Match> wantsMore) {
      calls.runWith(call -> index.search(query, floor, filter, wrapped(call, wantsMore)));
    }
  }

  private final class CheckedInventory implements FullInventory {
    private final FullInventory inventory;

    CheckedInventory(FullInventory inventory) {
      this.inventory = inventory;
    }

    /** Passed on as it is, since a store may have a cheaper way to scan without the chunks. */
    @Override
    public void scan(String source, Consumer<Stored> records) {
      calls.runWith(call -> inventory.scan(source, call.consumer(records)));
    }

    @Override
    public void scan(String source, Consumer<Stored> records, Consumer<Chunk> chunks) {
      calls.runWith(call -> inventory.scan(source, call.consumer(records), call.consumer(chunks)));
    }
  }

  private final class CheckedMarks implements BatchMarks {
    private final BatchMarks marks;

    CheckedMarks(BatchMarks marks) {
      this.marks = marks;
    }

    @Override
    public long latest() {
      return calls.call(marks::latest);
    }

    @Override
    public Set<Hash> apply(List<Change> changes, long batch) {
      return calls.call(() -> amongThose(changes, marks.apply(List.copyOf(changes), batch)));
    }

    @Override
    public void fences(ObjLongConsumer<Hash> fences) {
      calls.runWith(
          call ->
              marks.fences(
                  (key, fence) -> call.back(() -> fences.accept(calls.present(key), fence))));
    }
  }

  private final class CheckedCopy implements ErasableCopy {
    private final ErasableCopy copy;

    CheckedCopy(ErasableCopy copy) {
      this.copy = copy;
    }

    @Override
    public void erase(Set<Hash> keys) {
      calls.run(() -> copy.erase(Collections.unmodifiableSet(keys)));
    }

    @Override
    public boolean erasesBesideDeliveries() {
      return calls.describe(copy::erasesBesideDeliveries, false);
    }

    @Override
    public boolean scrub() {
      return calls.call(copy::scrub);
    }

    @Override
    public ReadBack verify(Set<Hash> keys) {
      return calls.call(() -> copy.verify(Collections.unmodifiableSet(keys)));
    }
  }
}
