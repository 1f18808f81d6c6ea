package dev.staygone.search;

import dev.staygone.spi.ChunkPlace;
import dev.staygone.spi.Sink;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One chunk of a record.
 *
 * @param position among the record's chunks, from 0
 * @param headings the headings above it, the outermost first
 * @param page its page or slide, from 1
 */
public record Passage(int position, String text, List<String> headings, @Nullable Integer page) {
  static Passage of(Sink.Passage passage) {
    return new Passage(
        passage.position(), passage.text(), passage.place().headings(), pageOf(passage.place()));
  }

  static @Nullable Integer pageOf(ChunkPlace place) {
    return place.page() == 0 ? null : place.page();
  }
}
