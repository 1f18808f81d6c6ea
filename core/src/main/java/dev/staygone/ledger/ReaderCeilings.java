package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import dev.staygone.storage.sql.SqlReader;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An upper limit on a pushed record's readers, set by a write that could not be applied. The limit
 * outlasts that write's hold, and ends when a write at the same or a higher generation is applied.
 */
final class ReaderCeilings {
  private static final String MINE = "staygone_narrowing where source = ?";

  private final WriteTransaction tx;
  private final Map<Hash, Optional<Ceiling>> known = new HashMap<>();
  private @Nullable Boolean any;

  private record Ceiling(long generation, Readers readers) {}

  ReaderCeilings(WriteTransaction tx) {
    this.tx = tx;
  }

  /** Reads many records' limits in one query. */
  void load(Collection<Hash> keys) {
    if (any == null) {
      any = tx.sql().exists(MINE, tx.source().id());
    }
    if (any) {
      List<Hash> missing = keys.stream().filter(key -> !known.containsKey(key)).toList();
      missing.forEach(key -> known.put(key, Optional.empty()));
      tx.sql()
          .listIn(
              "select key, generation, readers from " + MINE + " and key" + SqlReader.IN_LIST,
              row ->
                  Map.entry(
                      row.hash(),
                      new Ceiling(row.number(), ContentCodec.decodeReaders(row.bytes()))),
              missing,
              tx.source().id())
          .forEach(found -> known.put(found.getKey(), Optional.of(found.getValue())));
    }
  }

  private Optional<Ceiling> find(Hash key) {
    load(List.of(key));
    return known.getOrDefault(key, Optional.empty());
  }

  /** A newer write's readers replace an older one's. Two writes of one generation both apply. */
  void lower(Hash key, long generation, Readers readers) {
    Ceiling old = find(key).orElse(new Ceiling(Long.MIN_VALUE, Readers.EVERYONE));
    Readers most = generation > old.generation() ? readers : old.readers().intersect(readers);
    if (generation < old.generation() || most.equals(Readers.EVERYONE)) {
      return;
    }
    known.put(key, Optional.of(new Ceiling(generation, most)));
    tx.sql()
        .update(
            """
        insert into staygone_narrowing (source, key, generation, readers) values (?, ?, ?, ?)
        on conflict (source, key) do update set generation = excluded.generation, readers = excluded.readers""",
            tx.source().id(),
            key,
            generation,
            ContentCodec.encode(most));
  }

  /** Returns who may read a write that is being applied. */
  Readers limit(Hash key, long generation, Readers named) {
    Ceiling ceiling = find(key).orElse(null);
    liftUpTo(key, generation);
    return ceiling == null || generation > ceiling.generation()
        ? named
        : named.intersect(ceiling.readers());
  }

  void liftUpTo(Hash key, long generation) {
    if (find(key).filter(ceiling -> ceiling.generation() <= generation).isPresent()) {
      known.put(key, Optional.empty());
      tx.sql().update("delete from " + MINE + " and key = ?", tx.source().id(), key);
    }
  }
}
