package dev.staygone.content.embed;

import dev.staygone.processing.Embedder;
import dev.staygone.spi.Settings;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;

/**
 * Opens the embedder that the config describes, without contacting a service or loading a model.
 */
public final class Embedders {

  private Embedders() {}

  public static Optional<Embedder> open(Settings section, Path dataDir, Clock clock) {
    Settings settings = section.checked(EmbedderOptions.of(section));
    return switch (section.get(EmbedderOptions.TYPE)) {
      case NONE -> Optional.empty();
      case LOCAL ->
          Optional.of(new LocalEmbedder(dataDir.resolve("native"), minSimilarity(settings)));
      case OPENAI -> Optional.of(new OpenAiEmbedder(settings, clock));
    };
  }

  static float minSimilarity(Settings settings) {
    return settings.get(EmbedderOptions.MIN_SIMILARITY).floatValue();
  }
}
