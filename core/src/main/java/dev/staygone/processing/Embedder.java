package dev.staygone.processing;

import dev.staygone.spi.Problem;
import dev.staygone.spi.VectorSpace;
import java.util.List;

/** Turns text into vectors. The engine may call it from several threads. */
public interface Embedder extends AutoCloseable {
  /** Known from the config alone, so that no deletion needs the model. */
  VectorSpace space();

  /** Splits a chunk into pieces that the model reads whole. */
  List<String> fit(String chunk);

  /** The most texts to pass to one {@link #embed}. */
  int batchSize();

  /**
   * Returns one vector for each text, in order.
   *
   * @throws Problem for an outage or, as bad input, a vector of the wrong size
   * @throws Refusal if one of the texts may be at fault
   */
  List<float[]> embed(List<String> texts);

  /**
   * Also runs the check just before each time that the texts leave this process, including after a
   * wait and before a retry. If the check throws, the call ends and nothing more is sent.
   */
  default List<float[]> embed(List<String> texts, Runnable check) {
    check.run();
    return embed(texts);
  }

  /**
   * Embeds one text for a caller that is waiting, so with no retry and a short time limit.
   *
   * @throws Problem for any failure
   */
  float[] embedNow(String text);

  /** The cosine similarity below which two texts count as unrelated. */
  float minSimilarity();

  @Override
  default void close() {}

  /** A call failed in a way that fewer or other texts might not. */
  final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final Problem problem;
    private final boolean blamesInput;

    public Refusal(Problem problem, boolean blamesInput) {
      super(problem.reason());
      this.problem = problem;
      this.blamesInput = blamesInput;
    }

    /** The problem to report if no text turns out to be at fault. */
    public Problem asOutage() {
      return problem;
    }

    /** Whether the service said that the request was wrong, rather than that it had failed. */
    public boolean blamesInput() {
      return blamesInput;
    }
  }
}
