package dev.staygone.ledger;

import static java.util.Objects.requireNonNull;

import dev.staygone.gate.State;
import dev.staygone.spi.Content;
import dev.staygone.spi.Hash;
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
 * Documents' bytes, their parsed text and chunks' vectors, each stored once under a keyed hash of
 * what it was made from. An entry goes in the same transaction as its last use.
 */
public final class Cache {
  private static final String USES = "staygone_cache_use where source = ? and kind = ?";

  private final Tables tables;
  private final Sql sql;
  private final int source;

  Cache(Tables tables) {
    this.tables = tables;
    this.sql = tables.sql;
    this.source = tables.source.id();
  }

  /** What an entry holds. */
  public enum Kind {
    BLOB,
    TEXT,
    VECTOR
  }

  /** The revision of a record that something was made for. */
  public record User(Hash key, long revision) {}

  /** An entry, and one of its users. */
  @SuppressWarnings("ArrayRecordComponent") // Bodies are large, and only hashes are compared.
  public record Entry(User user, Hash hash, byte[] body) {}

  private record Use(Hash key, Hash hash) {}

  /** Returns the bodies of those entries that exist. */
  public Map<Hash, byte[]> find(Collection<Hash> hashes) {
    return sql
        .listIn(
            "select hash, body from staygone_cache where source = ? and hash" + Sql.IN_LIST,
            row -> Map.entry(row.hash(), row.bytes()),
            hashes,
            source)
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** A document's chunks, if it has been parsed. */
  public Optional<List<String>> textOf(Content.Document document) {
    return find(List.of(tables.source.cacheKeys().text(document))).values().stream()
        .findFirst()
        .map(PictureCodec::decodeTexts);
  }

  /** Returns the entries that each of these records uses, if it uses any. */
  public Map<Hash, Set<Hash>> usedBy(Kind kind, Collection<Hash> keys) {
    if (keys.isEmpty() || !sql.exists(USES, source, kind)) {
      return Map.of();
    }
    return sql
        .listIn(
            "select key, hash from " + USES + " and key" + Sql.IN_LIST,
            row -> new Use(row.hash(), row.hash()),
            keys,
            source,
            kind)
        .stream()
        .collect(
            Collectors.groupingBy(Use::key, Collectors.mapping(Use::hash, Collectors.toSet())));
  }

  /**
   * Stores entries, except for a user that was edited, purged or erased while they were being made:
   * nothing would ever release those.
   */
  public void put(Kind kind, List<Entry> entries) {
    Set<User> current = current(entries.stream().map(Entry::user).toList());
    add(kind, entries.stream().filter(entry -> current.contains(entry.user())).toList());
  }

  /** Releases all else of this kind that each user has, if that is still its record's revision. */
  public void keepOnly(Kind kind, Map<User, Set<Hash>> wanted) {
    Map<Hash, Set<Hash>> kept = new HashMap<>();
    current(wanted.keySet())
        .forEach(user -> kept.put(user.key(), requireNonNull(wanted.get(user))));
    release(kind, kept.keySet(), key -> requireNonNull(kept.get(key)));
  }

  /**
   * Releases everything that these records use, of every revision and model. Their pictures must go
   * in the same transaction, since a large document's bytes are kept only here.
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
        use -> Sql.values(source, kind, use.key(), use.hash()));
    sql.updateEach(
        """
        delete from staygone_cache where source = ? and hash = ?
        and not exists (select 1 from staygone_cache_use where hash = ?)""",
        ended.stream().map(Use::hash).distinct().toList(),
        hash -> Sql.values(source, hash, hash));
  }

  void add(Kind kind, List<Entry> entries) {
    Map<Hash, byte[]> bodies = new LinkedHashMap<>();
    entries.forEach(entry -> bodies.put(entry.hash(), entry.body()));
    sql.updateEach(
        "insert into staygone_cache (source, hash, body) values (?, ?, ?) on conflict do nothing",
        bodies.entrySet(),
        body -> Sql.values(source, body.getKey(), body.getValue()));
    sql.updateEach(
        "insert into staygone_cache_use (source, kind, key, hash) values (?, ?, ?, ?) on conflict do nothing",
        entries,
        entry -> Sql.values(source, kind, entry.user().key(), entry.hash()));
  }

  private Set<User> current(Collection<User> users) {
    return tables.records().find(users.stream().map(User::key).toList()).values().stream()
        .filter(row -> row.state == State.LIVE || row.state == State.DELETED)
        .map(row -> new User(row.key, row.revision))
        .filter(new HashSet<>(users)::contains)
        .collect(Collectors.toSet());
  }
}
