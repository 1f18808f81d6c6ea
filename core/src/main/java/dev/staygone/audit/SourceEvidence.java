package dev.staygone.audit;

import dev.staygone.deletion.DeletionCheck;
import dev.staygone.deletion.ForeignDeletions;
import dev.staygone.deletion.ProbeCounts;
import dev.staygone.gate.DeletionCause;
import dev.staygone.gate.Witness;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Hash;
import dev.staygone.sync.PullSettings;
import dev.staygone.workspace.Workspace;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What an audit of a foreign store can learn about whether a source's records exist. */
sealed interface SourceEvidence extends AutoCloseable permits ListingEvidence, WitnessEvidence {
  /** What is known of one ID before it is probed. */
  enum Presence {
    /** The source has, or had, a record with this ID. */
    MATCHED,
    /** The listing omits it, so it may be gone. */
    UNLISTED,
    /** It is in a part of the source that could not be listed. */
    UNREADABLE,
    /** No writer has sent it, which does not mean that it is gone. */
    UNSEEN
  }

  static SourceEvidence of(RegisteredSource source, Workspace workspace) {
    return source instanceof RegisteredSource.Pulled pulled
        ? new ListingEvidence(pulled, workspace)
        : new WitnessEvidence(source.ledger(), source instanceof RegisteredSource.Pushed);
  }

  PullSettings.Cap cap();

  /** Lists the source, if it can be listed. Call it after the store was read. */
  void load();

  /** Call it after {@link #load}, with the IDs in key order. */
  Presence presence(FetchRequest stored, @Nullable LedgerRecord record);

  /** Whether a deletion with this cause holds whatever the source says, and so needs no probe. */
  boolean isFinal(DeletionCause cause);

  /** The cause of the record's deletion, if it has one that {@link #isFinal}. */
  default Optional<DeletionCause> finalCause(@Nullable LedgerRecord record) {
    return Optional.ofNullable(record)
        .filter(known -> !known.isLive())
        .map(LedgerRecord::witness)
        .map(Witness::cause)
        .filter(this::isFinal);
  }

  /** The argument is some of the IDs that were {@link Presence#MATCHED}. */
  DeletionCheck check(List<FetchRequest> matched);

  /** Returns the candidates that are gone, in key order, and counts the answers about the rest. */
  List<ForeignDeletions.Gone> findGone(List<FetchRequest> block, ProbeCounts spared);

  /** The candidates whose witness has a final cause, by key. */
  default Map<Hash, ForeignDeletions.Gone> goneByWitness(
      SourceLedger source, List<FetchRequest> block) {
    Map<Hash, LedgerRecord> known =
        source.read(tx -> tx.records().find(block.stream().map(FetchRequest::key).toList()));
    Map<Hash, ForeignDeletions.Gone> gone = new TreeMap<>();
    for (FetchRequest request : block) {
      finalCause(known.get(request.key()))
          .ifPresent(cause -> gone.put(request.key(), new ForeignDeletions.Gone(request, cause)));
    }
    return gone;
  }

  /** Nothing for a source that cannot be listed. */
  Optional<Listing> listing();

  /**
   * What a listing showed besides its IDs.
   *
   * @param example one of the IDs, unless it was empty
   * @param exportTime when the export was made, if the source is one
   */
  record Listing(@Nullable String example, @Nullable Instant exportTime, List<Advice> warnings) {}

  @Override
  void close();
}
