package dev.staygone.sinks.opensearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Problem;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * Has a cluster drop the documents that were deleted or overwritten so far, beside further writes.
 *
 * <p>A merge keeps each one that a replica's retention lease still covers, and leases advance only
 * every 30 seconds. So this waits until no shard retains them, then merges, and then sees that the
 * segments which had deleted documents are gone.
 */
final class Expunge {
  private static final Duration POLL = Duration.ofMillis(500);
  private static final String BEYOND =
      "The cluster's snapshots and remote store, running snapshots, and the disks of nodes that are away. "
          + ErasableCopy.FREED_BLOCKS;

  private final OpenSearchApi api;
  private final long deadline;

  /** The last operation of each shard when this began. */
  private final Map<String, Long> marks = new HashMap<>();

  /** Ends the work early, with what a receipt may then say. */
  private static final class Stop extends Exception {
    private static final long serialVersionUID = 1;

    final transient ErasableCopy.ReadBack found;

    Stop(ErasableCopy.ReadBack found) {
      this.found = found;
    }
  }

  private Expunge(OpenSearchApi api, Duration patience) {
    this.api = api;
    this.deadline = System.nanoTime() + patience.toNanos();
  }

  /** Waits for the cluster for three of the sink's timeouts, in all. */
  static ErasableCopy.ReadBack run(OpenSearchApi api) {
    try {
      return new Expunge(api, api.timeout().multipliedBy(3)).run();
    } catch (Stop stop) {
      return stop.found;
    }
  }

  private ErasableCopy.ReadBack run() throws Stop {
    settle();
    shards()
        .forEach(
            (shard, copies) ->
                marks.put(
                    shard,
                    copies.stream()
                        .mapToLong(copy -> copy.at("/seq_no/max_seq_no").asLong())
                        .max()
                        .orElse(-1)));
    if (!segmentsWithDeletions().isEmpty()) {
      await(
          this::leasesHavePassed,
          false,
          "A replica's retention lease still keeps the old documents. That of a node which is away lasts 12 hours by default.");
      // A merge that is already running would copy the deleted documents into a new segment.
      await(
          (shard, copy) ->
              copy.at("/commit/user_data/min_retained_seq_no").asLong(-1) > markOf(shard)
                  && copy.at("/merges/current").asInt(1) == 0,
          true,
          "The cluster still retains the old documents, or is busy merging. Check index.soft_deletes.retention.operations.");
      Set<String> old = segmentsWithDeletions();
      for (int tries = 0; tries < 2 && !old.isEmpty(); tries++) {
        call("POST", "/_forcemerge?only_expunge_deletes=true");
        settle();
        old.retainAll(segmentsWithDeletions());
      }
      if (!old.isEmpty()) {
        return unmerged(
            "A merge spared some segments with deleted documents, as index.merge.policy.expunge_deletes_allowed lets it.");
      }
    }
    await(
        this::holdsNoOldFile,
        true,
        "An open scroll or point in time, or a replica that lags, still keeps old segments or the translog. Let it end.");
    return ErasableCopy.ReadBack.clean(
        ErasableCopy.Check.BYTES,
        "On every copy of every shard, the segments that had deleted documents were written anew, and the translog was trimmed.",
        BEYOND);
  }

  private static ErasableCopy.ReadBack unmerged(String why) {
    return ErasableCopy.ReadBack.clean(
        ErasableCopy.Check.QUERY, why, "The bytes of the old documents in its segments. " + BEYOND);
  }

  private long markOf(String shard) {
    return marks.getOrDefault(shard, Long.MAX_VALUE);
  }

  private boolean leasesHavePassed(String shard, JsonNode copy) {
    return copy.at("/retention_leases/leases")
        .valueStream()
        .allMatch(lease -> lease.path("retaining_seq_no").asLong() > markOf(shard));
  }

  /** An earlier commit keeps its files until every replica has all of the latest. */
  private boolean holdsNoOldFile(String shard, JsonNode copy) {
    return copy.at("/commit/user_data/max_seq_no").asLong(Long.MAX_VALUE)
            <= copy.at("/seq_no/global_checkpoint").asLong()
        && copy.at("/translog/operations").asLong(Long.MAX_VALUE)
            <= copy.at("/seq_no/max_seq_no").asLong() - markOf(shard)
        && copy.at("/search/scroll_current").asLong()
                + copy.at("/search/point_in_time_current").asLong()
            == 0;
  }

  private void await(BiPredicate<String, JsonNode> ready, boolean flushes, String whyNot)
      throws Stop {
    while (true) {
      if (flushes) {
        settle();
      }
      if (shards().entrySet().stream()
          .allMatch(
              shard ->
                  shard.getValue().stream().allMatch(copy -> ready.test(shard.getKey(), copy)))) {
        return;
      }
      if (System.nanoTime() - deadline > 0) {
        throw new Stop(ErasableCopy.ReadBack.pending("The documents are gone. " + whyNot));
      }
      try {
        Thread.sleep(POLL.toMillis());
      } catch (InterruptedException e) {
        throw Problem.interrupted();
      }
    }
  }

  /** Lets go of the segments that searches and the last commit no longer need. */
  private void settle() throws Stop {
    api.refresh();
    call("POST", "/_flush?force=true&wait_if_ongoing=true");
    api.refresh();
  }

  private Map<String, List<JsonNode>> shards() throws Stop {
    return byShard(call("GET", "/_stats/translog,merge,search?level=shards"));
  }

  private Set<String> segmentsWithDeletions() throws Stop {
    Set<String> found = new HashSet<>();
    byShard(call("GET", "/_segments"))
        .forEach(
            (shard, copies) -> {
              for (JsonNode copy : copies) {
                copy.path("segments")
                    .forEachEntry(
                        (name, segment) -> {
                          if (segment.path("deleted_docs").asLong(1) > 0) {
                            found.add(shard + " " + copy.at("/routing/node").asText() + " " + name);
                          }
                        });
              }
            });
    return found;
  }

  /** An alias may stand for several indexes. */
  private Map<String, List<JsonNode>> byShard(JsonNode answer) {
    Map<String, List<JsonNode>> shards = new HashMap<>();
    answer
        .path("indices")
        .forEachEntry(
            (index, body) ->
                body.path("shards")
                    .forEachEntry(
                        (number, copies) ->
                            shards.put(index + " " + number, copies.valueStream().toList())));
    if (shards.isEmpty()) {
      throw api.incomplete();
    }
    return shards;
  }

  /** A hosted cluster may forbid these calls, which must not keep an erasure pending for ever. */
  private JsonNode call(String method, String action) throws Stop {
    OpenSearchApi.Reply reply = api.send(method, api.path(action), new byte[0]);
    if (reply.status() == 403) {
      throw new Stop(
          unmerged("The cluster did not permit a flush, a merge or a look at its segments."));
    }
    return api.complete(api.accepted(reply));
  }
}
