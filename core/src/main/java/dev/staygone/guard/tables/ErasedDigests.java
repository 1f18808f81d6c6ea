package dev.staygone.guard.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.spi.Hash;
import dev.staygone.storage.sql.BulkInsert;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The digests of erased IDs. A guard names a record by a salted hash of its ID's digest, and may be
 * installed or reached only after the ID is gone. Each is encrypted with the hash key, so it tells
 * no more than the record's key does.
 */
public sealed class ErasedDigests {
  private final SqlReader sql;
  final SourceLedger source;

  private ErasedDigests(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source();
  }

  public static ErasedDigests in(ReadTransaction tx) {
    return new ErasedDigests(tx);
  }

  public static Writer in(WriteTransaction tx) {
    return new Writer(tx);
  }

  /** The same as a guard's {@code digest_of}. */
  public static Hash digestOf(String id) {
    try {
      return Hash.of(MessageDigest.getInstance("SHA-256").digest(id.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** By the record's key. */
  public Map<Hash, Hash> find(Collection<Hash> keys) {
    return sql
        .listIn(
            "select key, digest from staygone_erased_digest where source = ? and key"
                + SqlReader.IN_LIST,
            row -> Map.entry(row.hash(), row.hash()),
            keys,
            source.id())
        .stream()
        .collect(
            Collectors.toMap(Map.Entry::getKey, one -> source.mask(one.getKey(), one.getValue())));
  }

  public static final class Writer extends ErasedDigests {
    private final SqlWriter sql;

    private Writer(WriteTransaction tx) {
      super(tx);
      this.sql = tx.sql();
    }

    public void keep(Collection<String> ids) {
      BulkInsert.run(
          sql,
          "staygone_erased_digest (source, key, digest)",
          "on conflict do nothing",
          List.copyOf(ids),
          id -> {
            Hash key = source.keyOf(id);
            return SqlReader.values(source.id(), key, source.mask(key, digestOf(id)));
          });
    }
  }
}
