package dev.staygone.testkit;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fixture of a store that has {@code ForeignStore.rows()}. With it, the contract tests those
 * too.
 */
public interface ForeignRowsFixture extends ForeignFixture {
  /**
   * What a pipeline writes for one chunk.
   *
   * @param page a field of its metadata
   */
  record Chunk(@Nullable String id, String text, int page) {}

  /**
   * Adds one row for each chunk, with a vector, and with whatever key or date a new run would give
   * it.
   *
   * @param admitted whether the filter admits these rows
   */
  void addChunks(boolean admitted, List<Chunk> chunks);

  /** Changes, in place, the admitted rows that have this text. */
  void edit(String text, Chunk changed);

  /** One text for each row, admitted or not, that holds all of it, in any order. */
  List<String> dump();
}
