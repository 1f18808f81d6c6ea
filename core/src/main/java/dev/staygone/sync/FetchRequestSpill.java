package dev.staygone.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.SourceVersion;
import dev.staygone.spi.Hash;
import dev.staygone.spill.Cursor;
import dev.staygone.spill.Payloads;
import dev.staygone.spill.Spill;
import dev.staygone.storage.Pagination;
import dev.staygone.workspace.Workspace;
import java.nio.ByteBuffer;
import java.util.List;

/** Fetch requests in key order, kept on disk if they do not fit in memory. */
public final class FetchRequestSpill implements AutoCloseable {
  private final Spill spill;

  public FetchRequestSpill(Workspace workspace) {
    spill = workspace.spill();
  }

  public void add(FetchRequest request) {
    add(
        spill,
        request.key(),
        request.bucket(),
        request.listedVersion().bytes(),
        request.id().getBytes(UTF_8));
  }

  /** Writes one entry. Listings on disk use the same format. */
  public static void add(Spill spill, Hash key, int bucket, byte[] version, byte[] id) {
    ByteBuffer out =
        spill.add(key, Integer.BYTES + Payloads.size(version) + Payloads.size(id)).putInt(bucket);
    Payloads.put(out, version);
    Payloads.put(out, id);
  }

  public static FetchRequest decode(Hash key, ByteBuffer in) {
    int bucket = in.getInt();
    SourceVersion version = SourceVersion.of(Payloads.bytes(in));
    return new FetchRequest(key, Payloads.text(in), version, bucket);
  }

  public long count() {
    return spill.count();
  }

  public Iterable<List<FetchRequest>> pages(int size) {
    return () -> {
      Cursor cursor = spill.read();
      return Pagination.pages(
              Hash.ZERO, after -> cursor.take(size, FetchRequestSpill::decode), FetchRequest::key)
          .iterator();
    };
  }

  @Override
  public void close() {
    spill.close();
  }
}
