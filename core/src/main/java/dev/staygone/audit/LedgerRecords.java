package dev.staygone.audit;

import dev.staygone.gate.LifecycleState;
import dev.staygone.ledger.Contents;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import dev.staygone.storage.Pagination;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Gives the ledger's records as a source would. */
record LedgerRecords(SourceLedger source) {
  Iterable<List<FetchRequest>> live() {
    return Pagination.pages(
        Hash.ZERO,
        after ->
            source
                .read(tx -> tx.records().inState(LifecycleState.LIVE, after, Pagination.SIZE))
                .stream()
                .map(FetchRequest::about)
                .toList(),
        FetchRequest::key);
  }

  /** Loads a few megabytes at a time, and answers outside the transaction. */
  void read(List<FetchRequest> records, BiConsumer<FetchRequest, FetchAnswer> answers) {
    for (List<FetchRequest> rest = records; !rest.isEmpty(); ) {
      List<FetchRequest> open = rest;
      List<FetchAnswer> part = source.read(tx -> first(tx, open));
      for (int i = 0; i < part.size(); i++) {
        answers.accept(open.get(i), part.get(i));
      }
      rest = rest.subList(part.size(), rest.size());
    }
  }

  /** The answers about the first of these records: at least one. */
  private static List<FetchAnswer> first(ReadTransaction tx, List<FetchRequest> records) {
    Map<Hash, LedgerRecord> live =
        tx.records().find(records.stream().map(FetchRequest::key).toList());
    live.values().removeIf(record -> !record.isLive());
    Iterator<Contents.WithContent> loaded =
        tx.contents()
            .loadFirst(
                records.stream()
                    .flatMap(record -> Stream.ofNullable(live.get(record.key())))
                    .toList())
            .iterator();
    List<FetchAnswer> answers = new ArrayList<>();
    for (FetchRequest record : records) {
      if (!live.containsKey(record.key())) {
        answers.add(FetchAnswer.GONE);
      } else if (loaded.hasNext()) {
        answers.add(new FetchAnswer.Present(loaded.next().content(), Readers.EVERYONE, null));
      } else {
        break;
      }
    }
    return answers;
  }
}
