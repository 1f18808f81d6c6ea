package dev.staygone.deliver;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.Cache;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Looks up or computes the vectors of a few records. Each call's result is cached before the next
 * call.
 */
final class VectorBatch {
  private final SourceLedger source;
  private final VectorSpace space;
  private final List<Pending> pending = new ArrayList<>();
  private final Map<Hash, String> texts = new LinkedHashMap<>();
  private final Map<Hash, Set<Cache.User>> users = new HashMap<>();
  private final Map<Hash, byte[]> vectors = new HashMap<>();
  private final Map<Cache.User, String> refusals = new HashMap<>();

  /** A record's chunks, cut to fit the model, and the cache key of each piece. */
  private record Pending(Outbox.Item item, Sink.Revision revision, List<Hash> hashes) {
    Cache.User user() {
      return new Cache.User(item.key(), revision.number());
    }

    PreparedChange with(List<float[]> vectors) {
      return PreparedChange.put(
          item,
          new Sink.Revision(
              revision.source(),
              revision.id(),
              revision.number(),
              revision.title(),
              revision.chunks(),
              revision.readers(),
              vectors,
              revision.fields(),
              revision.places()));
    }
  }

  VectorBatch(SourceLedger source, VectorSpace space) {
    this.source = source;
    this.space = space;
  }

  void add(Outbox.Item item, Sink.Revision revision) {
    List<String> pieces = revision.chunks();
    List<Hash> hashes =
        pieces.stream().map(piece -> source.cacheKeys().vector(space, piece)).toList();
    Pending change = new Pending(item, revision, hashes);
    pending.add(change);
    for (int i = 0; i < pieces.size(); i++) {
      texts.put(hashes.get(i), pieces.get(i));
      users.computeIfAbsent(hashes.get(i), hash -> new HashSet<>()).add(change.user());
    }
  }

  /** Returns the hashes that the cache still lacks. */
  List<Hash> lookUp() {
    List<Hash> missing = new ArrayList<>(texts.keySet());
    missing.removeIf(vectors::containsKey);
    vectors.putAll(source.read(tx -> tx.cache().find(missing)));
    missing.removeIf(vectors::containsKey);
    return missing;
  }

  void embed(List<Hash> hashes, EmbeddingCalls calls) {
    Map<String, Hash> requested = new LinkedHashMap<>();
    hashes.forEach(hash -> requested.put(requireNonNull(texts.get(hash)), hash));
    EmbeddingCalls.Answers answers =
        calls.embed(
            List.copyOf(requested.keySet()),
            some ->
                stillWanted(some.stream().map(text -> requireNonNull(requested.get(text))).toList())
                    .stream()
                    .map(hash -> requireNonNull(texts.get(hash)))
                    .toList());
    List<Cache.Entry> entries = new ArrayList<>();
    requested.forEach(
        (text, hash) -> {
          float[] vector = answers.vectors().get(text);
          String refusal = answers.refusals().get(text);
          if (vector != null) {
            byte[] body = encode(vector);
            vectors.put(hash, body);
            usersOf(hash).forEach(user -> entries.add(new Cache.Entry(user, hash, body)));
          } else if (refusal != null) {
            usersOf(hash).forEach(user -> refusals.put(user, refusal));
          }
        });
    if (!entries.isEmpty()) {
      source.update(tx -> tx.cache().put(Cache.Kind.VECTOR, entries));
    }
  }

  /** Text that was deleted or replaced since it was read must not be sent to a service. */
  private List<Hash> stillWanted(List<Hash> hashes) {
    List<Hash> keys =
        hashes.stream().flatMap(hash -> usersOf(hash).stream()).map(Cache.User::key).toList();
    Set<Cache.User> live =
        source.read(tx -> tx.records().find(keys)).values().stream()
            .filter(LedgerRecord::isLive)
            .map(record -> new Cache.User(record.key(), record.revision()))
            .filter(user -> !refusals.containsKey(user))
            .collect(Collectors.toSet());
    return hashes.stream().filter(hash -> usersOf(hash).stream().anyMatch(live::contains)).toList();
  }

  /**
   * Returns the changes that are embedded or refused, and releases their earlier revisions'
   * vectors.
   */
  List<PreparedChange> finish() {
    List<PreparedChange> changes = new ArrayList<>();
    List<Pending> done = new ArrayList<>();
    for (Pending change : pending) {
      String refusal = refusals.get(change.user());
      if (refusal != null) {
        changes.add(PreparedChange.removal(change.item(), true, refusal));
        done.add(change);
      } else if (vectors.keySet().containsAll(change.hashes())) {
        changes.add(
            change.with(
                change.hashes().stream()
                    .map(hash -> decode(requireNonNull(vectors.get(hash))))
                    .toList()));
        done.add(change);
      }
    }
    updateCacheUses(done);
    return changes;
  }

  private void updateCacheUses(List<Pending> done) {
    List<Hash> keys = done.stream().map(change -> change.item().key()).toList();
    Map<Hash, Set<Hash>> used = source.read(tx -> tx.cache().usedBy(Cache.Kind.VECTOR, keys));
    List<Cache.Entry> borrowed = new ArrayList<>();
    Map<Cache.User, Set<Hash>> changed = new HashMap<>();
    for (Pending change : done) {
      Set<Hash> has = used.getOrDefault(change.item().key(), Set.of());
      Set<Hash> wants =
          change.hashes().stream().filter(vectors::containsKey).collect(Collectors.toSet());
      if (!has.equals(wants)) {
        changed.put(change.user(), wants);
        wants.stream()
            .filter(hash -> !has.contains(hash))
            .forEach(
                hash ->
                    borrowed.add(
                        new Cache.Entry(change.user(), hash, requireNonNull(vectors.get(hash)))));
      }
    }
    if (!changed.isEmpty()) {
      source.update(
          tx -> {
            tx.cache().put(Cache.Kind.VECTOR, borrowed);
            tx.cache().keepOnly(Cache.Kind.VECTOR, changed);
          });
    }
  }

  private Set<Cache.User> usersOf(Hash hash) {
    return requireNonNull(users.get(hash));
  }

  private static byte[] encode(float[] vector) {
    ByteBuffer bytes = ByteBuffer.allocate(vector.length * Float.BYTES);
    bytes.asFloatBuffer().put(vector);
    return bytes.array();
  }

  private static float[] decode(byte[] bytes) {
    float[] vector = new float[bytes.length / Float.BYTES];
    ByteBuffer.wrap(bytes).asFloatBuffer().get(vector);
    return vector;
  }
}
