package dev.staygone.spi;

import java.util.List;

/** Turns text into vectors. The engine may call it from several threads. */
public interface Embedder extends AutoCloseable {
  /** Known from the config alone, so that no deletion needs the model. */
  Space space();

  /** Splits a chunk into pieces that the model reads whole. */
  List<String> fit(String chunk);

  /** The most texts to pass to one {@link #embed}. */
  int batchSize();

  /**
   * Returns one vector for each text, in order.
   *
   * @throws Problem for an outage, or a vector of the wrong size
   */
  List<float[]> embed(List<String> texts);

  @Override
  default void close() {}

  /** Vectors can be compared, by cosine, only within one space. */
  record Space(String model, int dimensions) {}
}
