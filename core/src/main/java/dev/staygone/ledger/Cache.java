package dev.staygone.ledger;

import static java.util.Objects.requireNonNull;

import dev.staygone.gate.LifecycleState;
import dev.staygone.spi.Hash;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Stores documents' bytes, parsed text and vectors. Each entry is stored once, under a keyed hash
 * of its input, and is deleted in the same transaction as its last use.
 */
public sealed class Cache {
  private static final String USES = "staygone_cache_use where source = ? and kind = ?";

  private final ReadTransaction tx;
  private final SqlReader sql;
  final int source;

  Cache(ReadTransaction tx) {
    this.tx = tx;
    this.sql = tx.sql();
    this.source = tx.source().id();
  }

  /** What an entry holds. */
  public enum Kind {
    BLOB,
    TEXT,
    VECTOR
  }

  /** The revision of a record that uses an entry. */
  public record User(Hash key, long revision) {}

  /** An entry, and one of its users. */
  @SuppressWarnings("ArrayRecordComponent") // Bodies are large, and only hashes are compared.
  public record Entry(User user, Hash hash, byte[] body) {}

  private record Use(Hash key, Hash hash) {}

  /** Returns the bodies of those entries that exist. */
  public Map<Hash, byte[]> find(Collection<Hash> hashes) {
    return sql
        .listIn(
            "select hash, body from staygone_cache where source = ? and hash" + SqlReader.IN_LIST,
            row -> Map.entry(row.hash(), row.bytes()),
            hashes,
            source)
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** An entry of kind {@code TEXT}, if it exists. */
  public Optional<List<String>> texts(Hash hash) {
    return Optional.ofNullable(find(List.of(hash)).get(hash)).map(ContentCodec::decodeTexts);
  }

  /** Returns the entries that each of these records uses, if it uses any. */
  public Map<Hash, Set<Hash>> usedBy(Kind kind, Collection<Hash> keys) {
    if (keys.isEmpty() || !sql.exists(USES, source, kind)) {
      return Map.of();
    }
    return sql
        .listIn(
            "select key, hash from " + USES + " and key" + SqlReader.IN_LIST,
            row -> new Use(row.hash(), row.hash()),
            keys,
            source,
            kind)
        .stream()
        .collect(
            Collectors.groupingBy(Use::key, Collectors.mapping(Use::hash, Collectors.toSet())));
  }

  Set<User> current(Collection<User> users) {
    return tx.records().find(users.stream().map(User::key).toList()).values().stream()
        .filter(row -> row.state == LifecycleState.LIVE || row.state == LifecycleState.DELETED)
        .map(row -> new User(row.key, row.revision))
        .filter(new HashSet<>(users)::contains)
        .collect(Collectors.toSet());
  }

  public static final class Writer extends Cache {
    private final SqlWriter sql;

    Writer(WriteTransaction tx) {
      super(tx);
      this.sql = tx.sql();
    }

    /**
     * Stores entries. It skips those whose record was edited, purged or erased while they were
     * being computed, because nothing would ever release them.
     */
    public void put(Kind kind, List<Entry> entries) {
      Set<User> current = current(entries.stream().map(Entry::user).toList());
      add(kind, entries.stream().filter(entry -> current.contains(entry.user())).toList());
    }

    /**
     * Releases each user's other entries of this kind, unless its record has a newer revision by
     * now.
     */
    public void keepOnly(Kind kind, Map<User, Set<Hash>> wanted) {
      Map<Hash, Set<Hash>> kept = new HashMap<>();
      current(wanted.keySet())
          .forEach(user -> kept.put(user.key(), requireNonNull(wanted.get(user))));
      release(kind, kept.keySet(), key -> requireNonNull(kept.get(key)));
    }

    /**
     * Releases everything that these records use, for every revision and model. Delete their
     * content in the same transaction, since a large document's bytes are stored only here.
     */
    public void release(Collection<Hash> keys) {
      for (Kind kind : Kind.values()) {
        release(kind, keys, key -> Set.of());
      }
    }

    void release(Kind kind, Collection<Hash> keys, Function<Hash, Set<Hash>> kept) {
      List<Use> ended = new ArrayList<>();
      usedBy(kind, keys)
          .forEach(
              (key, hashes) -> {
                hashes.removeAll(kept.apply(key));
                hashes.forEach(hash -> ended.add(new Use(key, hash)));
              });
      sql.updateEach(
          "delete from " + USES + " and key = ? and hash = ?",
          ended,
          use -> SqlReader.values(source, kind, use.key(), use.hash()));
      sql.updateEach(
          """
          delete from staygone_cache where source = ? and hash = ?
          and not exists (select 1 from staygone_cache_use where hash = ?)""",
          ended.stream().map(Use::hash).distinct().toList(),
          hash -> SqlReader.values(source, hash, hash));
    }

    void add(Kind kind, List<Entry> entries) {
      Map<Hash, byte[]> bodies = new LinkedHashMap<>();
      entries.forEach(entry -> bodies.put(entry.hash(), entry.body()));
      sql.updateEach(
          "insert into staygone_cache (source, hash, body) values (?, ?, ?) on conflict do nothing",
          bodies.entrySet(),
          body -> SqlReader.values(source, body.getKey(), body.getValue()));
      sql.updateEach(
          "insert into staygone_cache_use (source, kind, key, hash) values (?, ?, ?, ?) on conflict do nothing",
          entries,
          entry -> SqlReader.values(source, kind, entry.user().key(), entry.hash()));
    }
  }
}
