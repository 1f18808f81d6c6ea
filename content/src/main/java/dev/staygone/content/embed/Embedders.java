package dev.staygone.content.embed;

import dev.staygone.processing.Embedder;
import dev.staygone.spi.Settings;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;

/** Reads the config's {@code embeddings}. That contacts nothing and loads no model. */
public final class Embedders {
  private static final double MIN_SIMILARITY = 0.3;

  private enum Type {
    NONE,
    LOCAL,
    OPENAI
  }

  private Embedders() {}

  public static Optional<Embedder> open(Settings settings, Path dataDir, Clock clock) {
    return switch (settings.choice("type", Type.class).orElse(Type.NONE)) {
      case NONE -> {
        settings.allowOnly("type");
        yield Optional.empty();
      }
      case LOCAL -> {
        settings.allowOnly("type", "min_similarity");
        yield Optional.of(new LocalEmbedder(dataDir.resolve("native"), minSimilarity(settings)));
      }
      case OPENAI -> Optional.of(new OpenAiEmbedder(settings, clock));
    };
  }

  static float minSimilarity(Settings settings) {
    return settings.fraction("min_similarity").orElse(MIN_SIMILARITY).floatValue();
  }
}
