package dev.staygone.audit.detect;

import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Ids;
import dev.staygone.work.Progress;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Some of a store's distinct IDs, each with the start of one of its chunks.
 *
 * @param chunks by stored ID, and empty where the store gives no text
 * @param readToEnd whether every row was looked at
 */
record StoreSample(Map<String, String> chunks, boolean readToEnd) {
  static final int SIZE = 5000;
  private static final int CHUNK_START = 400;

  private static final class Enough extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Enough() {
      super(null, null, false, false);
    }
  }

  /** Keeps the IDs with the lowest hashes, so the order of the rows does not bias the sample. */
  static StoreSample read(ForeignStore store, long mostRows, Progress progress) {
    TreeMap<Long, Map.Entry<String, String>> kept = new TreeMap<>();
    long[] rows = {0};
    boolean readToEnd = true;
    try (Progress.Task task = progress.start("sampling the store", -1)) {
      BiConsumer<@Nullable String, @Nullable String> add =
          (id, text) -> {
            if (++rows[0] > mostRows) {
              throw new Enough();
            }
            task.advance(1);
            if (id != null && Ids.flaw(id) == null) {
              long hash = SourceIds.hash(id);
              if ((kept.size() < SIZE || hash < kept.lastKey()) && !kept.containsKey(hash)) {
                kept.put(
                    hash,
                    Map.entry(
                        id,
                        text == null
                            ? ""
                            : text.substring(0, Math.min(text.length(), CHUNK_START))));
              }
              if (kept.size() > SIZE) {
                kept.pollLastEntry();
              }
            }
          };
      store
          .rows()
          .ifPresentOrElse(
              all -> all.scan(row -> add.accept(row.id(), row.text())),
              () -> store.scan(id -> add.accept(id, null)));
    } catch (Enough enough) {
      readToEnd = false;
    }
    Map<String, String> chunks = new LinkedHashMap<>();
    kept.values().forEach(entry -> chunks.put(entry.getKey(), entry.getValue()));
    return new StoreSample(chunks, readToEnd);
  }

  boolean hasEveryId() {
    return readToEnd && chunks.size() < SIZE;
  }
}
