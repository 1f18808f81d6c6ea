package dev.staygone.deliver;

import dev.staygone.processing.Embedder;
import dev.staygone.spi.Problem;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One round's calls to the model. It tells a text that the service refuses from an outage, and
 * makes no further call once there is one.
 */
final class EmbeddingCalls {
  /** A text that any working model takes. */
  static final String CANARY = "This text checks that embedding works.";

  private final Embedder embedder;
  private @Nullable Problem problem;
  private boolean down;

  EmbeddingCalls(Embedder embedder) {
    this.embedder = embedder;
  }

  /** What became of some texts. One that is in neither part must be tried again. */
  record Answers(Map<String, float[]> vectors, Map<String, String> refusals) {}

  boolean isDown() {
    return down;
  }

  /** Why some records were left waiting, if any were. */
  Optional<Problem> problem() {
    return Optional.ofNullable(problem);
  }

  /** Returns nothing if the model cannot be loaded. */
  Optional<List<String>> fit(List<String> chunks) {
    try {
      return Optional.of(chunks.stream().flatMap(chunk -> embedder.fit(chunk).stream()).toList());
    } catch (Problem outage) {
      fail(outage);
      return Optional.empty();
    }
  }

  /** Ends a call that would send a text which is no longer wanted. */
  private static final class Unwanted extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /**
   * Takes what picks, from some texts, those that may still go out. It is asked before each send.
   */
  Answers embed(List<String> texts, UnaryOperator<List<String>> wanted) {
    Answers answers = new Answers(new HashMap<>(), new HashMap<>());
    try {
      embedInto(answers, texts, wanted);
    } catch (Problem outage) {
      fail(outage);
    }
    return answers;
  }

  private void embedInto(Answers answers, List<String> texts, UnaryOperator<List<String>> wanted) {
    if (texts.isEmpty()) {
      return;
    }
    try {
      List<float[]> vectors =
          embedder.embed(
              texts,
              () -> {
                if (wanted.apply(texts).size() < texts.size()) {
                  throw new Unwanted();
                }
              });
      for (int i = 0; i < texts.size(); i++) {
        answers.vectors().put(texts.get(i), vectors.get(i));
      }
    } catch (Unwanted stale) {
      embedInto(answers, wanted.apply(texts), wanted);
    } catch (Embedder.Refusal refusal) {
      requireWorking();
      if (texts.size() > 1) {
        embedInto(answers, texts.subList(0, texts.size() / 2), wanted);
        embedInto(answers, texts.subList(texts.size() / 2, texts.size()), wanted);
      } else if (refusal.blamesInput()) {
        answers.refusals().put(texts.get(0), refusal.asOutage().reason());
      } else {
        problem = refusal.asOutage();
      }
    }
  }

  /** A wrong model name or an empty account is often answered just like a bad text. */
  private void requireWorking() {
    try {
      embedder.embed(List.of(CANARY));
    } catch (Embedder.Refusal refusal) {
      throw refusal.asOutage();
    }
  }

  private void fail(Problem outage) {
    problem = outage;
    down = true;
  }
}
