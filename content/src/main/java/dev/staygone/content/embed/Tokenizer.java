package dev.staygone.content.embed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import ai.djl.huggingface.tokenizers.HuggingFaceTokenizer;
import ai.djl.util.Utils;
import dev.staygone.spi.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;

/** MiniLM's tokenizer, with its network access turned off. */
final class Tokenizer implements AutoCloseable {
  private static final String VOCABULARY = "/all-minilm-l6-v2-q-tokenizer.json";

  private final HuggingFaceTokenizer words;
  private boolean closed;

  private Tokenizer(HuggingFaceTokenizer words) {
    this.words = words;
  }

  static Tokenizer load(Path nativeFolder) throws IOException {
    // Without these, the library queries the cloud's metadata service and sends telemetry.
    System.setProperty("ai.djl.offline", "true");
    System.setProperty("OPT_OUT_TRACKING", "true");
    System.getProperties().putIfAbsent("DJL_CACHE_DIR", nativeFolder.toString());
    if (!Utils.isOfflineMode()) {
      throw Problem.badInput(
          "DJL_OFFLINE is set to a value that would let the tokenizer contact the network.",
          "Unset it, or set it to true.");
    }
    try (InputStream vocabulary = requireNonNull(Tokenizer.class.getResourceAsStream(VOCABULARY))) {
      // By default it truncates and pads every text to 128 tokens, which hides one that is too
      // long.
      return new Tokenizer(
          HuggingFaceTokenizer.newInstance(
              vocabulary, Map.of("truncation", "false", "padding", "false")));
    }
  }

  /** All of a text's tokens, including the start and end tokens. */
  synchronized long[] tokens(String text) {
    if (closed) {
      throw Problem.failed("The local embedding model was closed.", "Run the command again.");
    }
    // The round trip replaces unpaired surrogates, which the native code cannot handle.
    return words.encode(new String(text.getBytes(UTF_8), UTF_8)).getIds();
  }

  @Override
  public synchronized void close() {
    closed = true;
    words.close();
  }
}
