package dev.staygone.langchain4j.internal;

import dev.staygone.langchain4j.EmbeddingStoreProvider;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Option;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.SinkType;
import dev.staygone.spi.VectorSpace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;

/** The {@code langchain4j} sink. */
public final class StoreSinkType implements SinkType {
  private static final Option<String> STORE =
      Option.text("store", "The name of an `EmbeddingStoreProvider` on the class path.")
          .required("my-store");
  private static final Option<Settings> OPTIONS =
      Option.map("options", "Passed to that provider as text.").secret();

  @Override
  public String name() {
    return "langchain4j";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(STORE, OPTIONS);
  }

  @Override
  public Sink open(String sinkName, Settings settings, ConnectorContext context) {
    EmbeddingStoreProvider provider = provider(settings);
    VectorSpace space = context.space();
    if (space == null) {
      throw Problem.badInput(
          "Sink '" + sinkName + "' stores vectors, and the config has no embeddings.",
          "Add the model that your application queries with, as in embeddings: {type: local}");
    }
    Settings section = settings.get(OPTIONS);
    Map<String, String> options = new HashMap<>();
    section.keys().forEach(key -> section.text(key).ifPresent(value -> options.put(key, value)));
    return new StoreSink(sinkName, provider, Map.copyOf(options), space);
  }

  private static EmbeddingStoreProvider provider(Settings settings) {
    String name = settings.get(STORE);
    Map<String, EmbeddingStoreProvider> installed = new TreeMap<>();
    try {
      ServiceLoader.load(EmbeddingStoreProvider.class)
          .forEach(provider -> installed.put(provider.name(), provider));
    } catch (ServiceConfigurationError | LinkageError e) {
      throw Problem.badInput(
          "An EmbeddingStoreProvider could not be loaded: " + e.getMessage() + ".",
          "Check that STAYGONE_CLASSPATH has its jar, and every jar that it needs.");
    }
    EmbeddingStoreProvider provider = installed.get(name);
    if (provider == null) {
      throw settings.wrong(
          "store",
          "names none of the providers on the class path, which are " + installed.keySet(),
          "Add your provider's jar to STAYGONE_CLASSPATH, with its file in META-INF/services.");
    }
    return provider;
  }
}
