package dev.staygone.reconcile;

import dev.staygone.reconcile.tables.Bucket;
import dev.staygone.reconcile.tables.Buckets;
import dev.staygone.reconcile.tables.Pass;
import dev.staygone.spi.Source;
import dev.staygone.sync.PullRun;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The buckets of one pass.
 *
 * @param all every bucket that the source has, or had
 * @param chosen those that this pass lists
 * @param vanished partitions that the source no longer names, which list as empty
 */
record PassScope(List<Bucket> all, List<Bucket> chosen, Set<Integer> vanished) {
  /**
   * Gets the source's partitions and chooses the buckets that are due, or all if {@code retry} is
   * null.
   */
  static PassScope choose(PullRun run, BucketSchedule.@Nullable Retry retry) {
    List<Bucket> known = run.ledger().read(tx -> Buckets.in(tx).all());
    Optional<Source.Partitions> parts = run.source().partitions();
    List<Bucket> all = new ArrayList<>(known);
    all.removeIf(bucket -> (bucket.id() == Bucket.WHOLE) == parts.isPresent());
    Set<Integer> vanished = new HashSet<>();
    if (parts.isPresent()) {
      Set<String> names = new LinkedHashSet<>(parts.get().names());
      all.stream()
          .filter(bucket -> !names.contains(bucket.name()))
          .forEach(bucket -> vanished.add(bucket.id()));
      all.forEach(bucket -> names.remove(bucket.name()));
      int id = known.stream().mapToInt(Bucket::id).max().orElse(Bucket.WHOLE);
      for (String name : names) {
        all.add(Bucket.fresh(++id, name));
      }
    }
    if (all.isEmpty()) {
      all.add(
          known.stream()
              .filter(bucket -> bucket.id() == Bucket.WHOLE)
              .findFirst()
              .orElse(Bucket.fresh(Bucket.WHOLE, "all")));
    }
    Instant now = run.ledger().ledger().now();
    return new PassScope(
        all,
        retry == null ? all : new BucketSchedule(all, run.cadence()).due(now, retry),
        vanished);
  }

  boolean isWhole() {
    return chosen.size() == all.size();
  }

  /** Keeps only these of the chosen buckets. */
  PassScope only(Set<Integer> listed) {
    return new PassScope(
        all, chosen.stream().filter(bucket -> listed.contains(bucket.id())).toList(), vanished);
  }

  Set<Integer> ids() {
    return chosen.stream().map(Bucket::id).collect(Collectors.toCollection(TreeSet::new));
  }

  /**
   * The oldest of the buckets' last complete passes once this one completes, or null if a bucket
   * has none. A record that was live before that pass and has no bucket was listed by none of them.
   */
  @Nullable Pass horizon(Pass pass) {
    Set<Integer> ids = ids();
    Pass oldest = pass;
    for (Bucket bucket : all) {
      Pass last = ids.contains(bucket.id()) ? pass : bucket.complete();
      if (last == null) {
        return null;
      }
      oldest = last.number() < oldest.number() ? last : oldest;
    }
    return oldest;
  }
}
