package dev.staygone.bench;

import dev.staygone.processing.Embedder;
import dev.staygone.spi.VectorSpace;
import java.util.List;
import java.util.SplittableRandom;

/** Stands in for a model, whose time would hide everything else. */
final class RandomEmbedder implements Embedder {
  private static final VectorSpace SPACE = new VectorSpace("random", 384);

  @Override
  public VectorSpace space() {
    return SPACE;
  }

  @Override
  public List<String> fit(String chunk) {
    return List.of(chunk);
  }

  @Override
  public int batchSize() {
    return 256;
  }

  @Override
  public List<float[]> embed(List<String> texts) {
    return texts.stream().map(this::embedNow).toList();
  }

  @Override
  public float[] embedNow(String text) {
    SplittableRandom random = new SplittableRandom(text.hashCode());
    float[] vector = new float[SPACE.dimensions()];
    for (int i = 0; i < vector.length; i++) {
      vector[i] = random.nextFloat(-1, 1);
    }
    return vector;
  }

  @Override
  public float minSimilarity() {
    return 0;
  }
}
