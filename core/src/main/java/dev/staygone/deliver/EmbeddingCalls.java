package dev.staygone.deliver;

import dev.staygone.processing.Embedder;
import dev.staygone.spi.ChunkPlace;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One round's calls to the model. It distinguishes a refused text from an outage, and makes no more
 * calls after an outage.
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

  /** The results for some texts. A text that is in neither map must be tried again. */
  record Answers(Map<String, float[]> vectors, Map<String, String> refusals) {}

  boolean isDown() {
    return down;
  }

  /** Why some records were left waiting, if any were. */
  Optional<Problem> problem() {
    return Optional.ofNullable(problem);
  }

  /**
   * Splits the chunks that are too long for the model. Returns nothing if the model cannot be
   * loaded.
   */
  Optional<Sink.Revision> fit(Sink.Revision revision) {
    List<String> pieces = new ArrayList<>();
    List<ChunkPlace> places = new ArrayList<>();
    try {
      for (int i = 0; i < revision.chunks().size(); i++) {
        List<String> parts = embedder.fit(revision.chunks().get(i));
        pieces.addAll(parts);
        if (!revision.places().isEmpty()) {
          places.addAll(Collections.nCopies(parts.size(), revision.placeOf(i)));
        }
      }
    } catch (Problem outage) {
      fail(outage);
      return Optional.empty();
    }
    return Optional.of(
        new Sink.Revision(
            revision.source(),
            revision.id(),
            revision.number(),
            revision.title(),
            pieces,
            revision.readers(),
            List.of(),
            revision.fields(),
            places));
  }

  /** Aborts a call that would send the text of a record that was deleted or edited meanwhile. */
  private static final class Unwanted extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /**
   * Embeds texts. {@code wanted} filters those that may still be sent, and runs before each
   * request.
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

  /** A service often answers a wrong model name or an unpaid account just as it does a bad text. */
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
