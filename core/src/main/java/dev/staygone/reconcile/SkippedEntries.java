package dev.staygone.reconcile;

import dev.staygone.ledger.ErasedKeys;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Problem;
import dev.staygone.spi.SkipReason;
import dev.staygone.spi.Source;
import dev.staygone.sync.PullRun;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a source skips for one reason. The ledger keeps no names, so the source is listed for them.
 *
 * @param ids the first of them in alphabetical order, without those that were erased
 */
public record SkippedEntries(SkipReason reason, long count, List<String> ids, String nextStep) {

  /** Lists the whole source, and changes nothing. */
  public static List<SkippedEntries> list(PullRun run, int limit) {
    Receiver receiver = new Receiver(run.ledger(), limit);
    run.source()
        .partitions()
        .ifPresentOrElse(
            parts -> parts.names().forEach(part -> parts.list(part, null, receiver)),
            () -> run.source().list(null, receiver));
    return receiver.entries();
  }

  private static final class Receiver implements Source.Listing {
    private final SourceLedger ledger;
    private final ErasedKeys erased;
    private final int limit;
    private final Map<SkipReason, Long> counts = new EnumMap<>(SkipReason.class);
    private final Map<SkipReason, NavigableSet<String>> ids = new EnumMap<>(SkipReason.class);

    Receiver(SourceLedger ledger, int limit) {
      this.ledger = ledger;
      this.erased = new ErasedKeys(ledger);
      this.limit = limit;
    }

    List<SkippedEntries> entries() {
      return counts.entrySet().stream()
          .map(
              count ->
                  new SkippedEntries(
                      count.getKey(),
                      count.getValue(),
                      List.copyOf(idsOf(count.getKey())),
                      count.getKey().nextStep()))
          .toList();
    }

    private NavigableSet<String> idsOf(SkipReason reason) {
      return ids.computeIfAbsent(reason, any -> new TreeSet<>());
    }

    @Override
    public void skip(String id, SkipReason reason) {
      counts.merge(reason, 1L, Long::sum);
      NavigableSet<String> first = idsOf(reason);
      if (!isErased(id) && first.add(id) && first.size() > limit) {
        first.pollLast();
      }
    }

    @Override
    public void skipUnlessLive(String id, @Nullable String version, SkipReason reason) {
      if (!ledger.isLive(id)) {
        skip(id, reason);
      }
    }

    @Override
    public boolean isErased(String id) {
      return erased.contains(ledger.keyOf(id), id);
    }

    @Override
    public void add(String id, @Nullable String version) {}

    @Override
    public void checkpoint(String resumeAt) {}

    @Override
    public void asOf(Instant time) {}

    /** Every pass reports these. */
    @Override
    public void unreadable(String idPrefix, Problem why) {}
  }
}
