package dev.staygone.testing;

import dev.staygone.gate.Change;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A sink in memory that can be searched and read back, and that fails when told to. */
public final class MemorySink implements Sink {
  public final Map<Hash, Revision> records = new ConcurrentHashMap<>();
  public final List<List<Change>> batches = new CopyOnWriteArrayList<>();

  /** A batch that has one of these keys is refused as a whole. */
  public final Set<Hash> refused = ConcurrentHashMap.newKeySet();

  /** Runs before each write and each read-back, and may throw. */
  public volatile Runnable failure = () -> {};

  public volatile String identity = "first";

  /** The IDs of the stored records that have this text, whatever the ledger says of them. */
  public List<String> containing(String text) {
    return records.values().stream()
        .filter(revision -> contains(revision, text))
        .map(Revision::id)
        .sorted()
        .toList();
  }

  private static boolean contains(Revision revision, String text) {
    return revision.chunks().stream().anyMatch(chunk -> chunk.contains(text));
  }

  @Override
  public String claim(String ledgerId) {
    return identity;
  }

  @Override
  public Set<Hash> apply(List<Change> changes) {
    failure.run();
    if (changes.stream().anyMatch(change -> refused.contains(change.key()))) {
      throw Problem.failed("The store refused a row.", "Look at the row.", new BatchRefused());
    }
    batches.add(changes);
    for (Change change : changes) {
      if (change instanceof Put put) {
        records.put(put.key(), put.revision());
      } else {
        records.remove(change.key());
      }
    }
    return Set.of();
  }

  @Override
  public Optional<Inventory> inventory() {
    FullInventory inventory =
        (source, stored, chunks) -> {
          failure.run();
          records.forEach(
              (key, revision) -> {
                stored.accept(new Stored(key, revision.id(), revision.number(), true));
                for (int i = 0; i < revision.chunks().size(); i++) {
                  chunks.accept(
                      new Chunk(
                          key, i, revision.chunks().get(i), revision.title(), revision.readers()));
                }
              });
        };
    return Optional.of(inventory);
  }

  @Override
  public Optional<KeywordIndex> keywordIndex() {
    return Optional.of(
        (query, wantsMore) -> {
          for (Map.Entry<Hash, Revision> entry : records.entrySet()) {
            Revision found = entry.getValue();
            if (contains(found, query)
                && !wantsMore.test(
                    new Match(
                        entry.getKey(), found.source(), found.number(), found.title(), query, 1))) {
              return;
            }
          }
        });
  }
}
