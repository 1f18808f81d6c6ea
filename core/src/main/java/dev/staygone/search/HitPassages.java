package dev.staygone.search;

import dev.staygone.spi.Sink;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Chooses the chunks that go with a hit. */
final class HitPassages {
  private HitPassages() {}

  /** The record's best chunks and their neighbours, each once and in the record's order. */
  static List<Sink.Passage> of(Sink.KeywordIndex index, Sink.Match match, SearchRequest request) {
    Map<Integer, Sink.Passage> chosen = new TreeMap<>();
    chosen.put(match.position(), new Sink.Passage(match.position(), match.text(), match.place()));
    if (request.chunks() > 1) {
      index.bestPassages(match.key(), match.revision(), request.query(), request.chunks()).stream()
          .filter(passage -> passage.position() != match.position())
          .limit(request.chunks() - 1)
          .forEach(passage -> chosen.put(passage.position(), passage));
    }
    if (request.neighbours() > 0) {
      for (int position : List.copyOf(chosen.keySet())) {
        index
            .passages(
                match.key(),
                match.revision(),
                Math.max(0, position - request.neighbours()),
                position + request.neighbours() + 1)
            .forEach(passage -> chosen.putIfAbsent(passage.position(), passage));
      }
    }
    return List.copyOf(chosen.values());
  }
}
