package dev.staygone.audit;

import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.sync.FetchRequestSpill;
import dev.staygone.workspace.Workspace;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sorts a foreign store's IDs into those that the source has and those that may be gone. */
final class IdOverlap implements AutoCloseable {
  private static final int MATCHED_SAMPLE = 64;

  private final FetchRequestSpill candidates;
  private final List<FetchRequest> matchedSample = new ArrayList<>();
  private final Map<SourceEvidence.Presence, Long> counts =
      new EnumMap<>(SourceEvidence.Presence.class);
  private long stored;
  private long matched;

  IdOverlap(Workspace workspace) {
    this.candidates = new FetchRequestSpill(workspace);
  }

  /** The source is listed after the store was read, so a record created meanwhile is listed. */
  void compare(StoredIds ids, SourceLedger source, SourceEvidence evidence) {
    if (!ids.hasOthers()) {
      return;
    }
    evidence.load();
    for (List<FetchRequest> page : ids.others()) {
      Map<Hash, LedgerRecord> known =
          source.read(tx -> tx.records().find(page.stream().map(FetchRequest::key).toList()));
      page.forEach(request -> sort(request, known.get(request.key()), evidence));
    }
  }

  private void sort(FetchRequest request, @Nullable LedgerRecord record, SourceEvidence evidence) {
    SourceEvidence.Presence presence = evidence.presence(request, record);
    stored++;
    matched += presence == SourceEvidence.Presence.MATCHED ? 1 : 0;
    if (presence == SourceEvidence.Presence.UNLISTED || evidence.finalCause(record).isPresent()) {
      candidates.add(request);
    } else if (presence != SourceEvidence.Presence.MATCHED) {
      counts.merge(presence, 1L, Long::sum);
    } else if (matchedSample.size() < MATCHED_SAMPLE) {
      matchedSample.add(request);
    }
  }

  FetchRequestSpill candidates() {
    return candidates;
  }

  /** Some IDs that should exist at the source, to serve as canaries. */
  List<FetchRequest> matchedSample() {
    return matchedSample;
  }

  /** The store's distinct IDs, without the erased ones. */
  long stored() {
    return stored;
  }

  long matched() {
    return matched;
  }

  long unreadable() {
    return counts.getOrDefault(SourceEvidence.Presence.UNREADABLE, 0L);
  }

  long unseen() {
    return counts.getOrDefault(SourceEvidence.Presence.UNSEEN, 0L);
  }

  @Override
  public void close() {
    candidates.close();
  }
}
