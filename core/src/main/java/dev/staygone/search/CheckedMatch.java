package dev.staygone.search;

import dev.staygone.spi.Sink;

/**
 * A match that the ledger has confirmed.
 *
 * @param source the source's present name
 */
record CheckedMatch(String source, String id, Citation citation, Sink.Match match, float score) {
  CheckedMatch scored(float fused) {
    return new CheckedMatch(source, id, citation, match, fused);
  }
}
