package dev.staygone.spi;

/** An embedding model and its vectors' size. Vectors can be compared only within one space. */
public record VectorSpace(String model, int dimensions) {
  public String name() {
    return model + "/" + dimensions;
  }
}
