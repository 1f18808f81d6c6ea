package dev.staygone.spi;

import java.util.List;

/**
 * Where a chunk begins in its record.
 *
 * @param headings the headings above it, the outermost first
 * @param page its page or slide, counted from 1, or 0 where the format has none
 */
public record ChunkPlace(List<String> headings, int page) {
  public static final ChunkPlace NONE = new ChunkPlace(List.of(), 0);

  public ChunkPlace {
    headings = List.copyOf(headings);
  }
}
