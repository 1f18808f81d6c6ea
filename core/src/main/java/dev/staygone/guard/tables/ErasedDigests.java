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
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The digests of erased IDs. A guard names a record by a salted hash of its ID's digest, and may be
 * installed or reached only after the ID is gone. Each is encrypted with the hash key, so it tells
 * no more than the record's key does.
 */
public sealed class ErasedDigests {
  private static final Pattern CAPITALS = Pattern.compile("[A-Z]+");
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

  /**
   * The ID as a guard on a key that ignores case knows it. Only A to Z change, since databases
   * disagree about other letters.
   */
  public static String fold(String id) {
    return CAPITALS.matcher(id).replaceAll(found -> found.group().toLowerCase(Locale.ROOT));
  }

  /** The digests of these records' IDs, or of their {@linkplain #fold folded} IDs. */
  public List<Hash> find(Collection<Hash> keys, boolean folded) {
    return sql.listIn(
        "select key, "
            + (folded ? "folded_digest" : "digest")
            + " from staygone_erased_digest where source = ? and key"
            + SqlReader.IN_LIST,
        row -> mask(row.hash(), row.hash(), folded),
        keys,
        source.id());
  }

  /**
   * The two digests have different pads, or together they would test a guessed ID without the hash
   * key.
   */
  final Hash mask(Hash key, Hash digest, boolean folded) {
    return source.mask(folded ? digestOf(key.toString()) : key, digest);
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
          "staygone_erased_digest (source, key, digest, folded_digest)",
          "on conflict do nothing",
          List.copyOf(ids),
          id -> {
            Hash key = source.keyOf(id);
            return SqlReader.values(
                source.id(),
                key,
                mask(key, digestOf(id), false),
                mask(key, digestOf(fold(id)), true));
          });
    }
  }
}
