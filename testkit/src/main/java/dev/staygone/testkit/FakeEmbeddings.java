package dev.staygone.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * OpenAI's embeddings route on loopback. A vector counts a text's words, and takes "automobile" for
 * "car". Answers come in reverse order, and errors quote the request, as real ones may.
 */
public final class FakeEmbeddings implements AutoCloseable {
  public static final String KEY = "sk-test-key";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Set<String> FIELDS =
      Set.of("model", "input", "encoding_format", "dimensions", "user");
  private static final int MOST_INPUTS = 2048;

  /** The texts of every request, whatever its answer. */
  public final List<List<String>> requests = new CopyOnWriteArrayList<>();

  public volatile int dimensions;

  /** Sees each request first. It may wait, and may answer in the service's place. */
  public volatile Function<List<String>, Optional<Answer>> fault = texts -> Optional.empty();

  private final Map<String, Integer> words = new HashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  /** An answer that is not the service's usual one. */
  public record Answer(int status, Map<String, String> headers, String body) {
    public static Answer error(int status, Object quoted) {
      ObjectNode body = JSON.createObjectNode();
      body.putObject("error")
          .put("message", "Cannot handle " + quoted + " for " + KEY)
          .put("type", "invalid_request_error");
      return new Answer(status, Map.of(), body.toString());
    }
  }

  public FakeEmbeddings(int dimensions) {
    this.dimensions = dimensions;
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(threads);
    server.createContext("/v1/embeddings", this::handle);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
  }

  /** The config's line for this service. */
  public String yaml(String model, int size, int batchSize) {
    return "embeddings: {type: openai, url: \"%s\", api_key: %s, model: %s, dimensions: %d, batch_size: %d}"
        .formatted(url(), KEY, model, size, batchSize);
  }

  /** Answers every request that holds this word, or every request for "", with an error. */
  public void refuse(String word, int status) {
    fault =
        texts ->
            texts.stream()
                .filter(text -> text.contains(word))
                .findFirst()
                .map(text -> Answer.error(status, text));
  }

  public void recover() {
    fault = texts -> Optional.empty();
  }

  /** Returns the texts that were sent since the last call. */
  public List<String> drain() {
    List<String> texts = requests.stream().flatMap(List::stream).toList();
    requests.clear();
    return texts;
  }

  public synchronized float[] vectorOf(String text, int size) {
    float[] vector = new float[size];
    Pattern.compile("\\w+")
        .matcher(text.toLowerCase(Locale.ROOT).replace("automobile", "car"))
        .results()
        .forEach(
            word -> vector[words.computeIfAbsent(word.group(), unused -> words.size()) % size]++);
    return vector;
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Answer answer = answer(exchange);
      byte[] body = answer.body().getBytes(UTF_8);
      answer.headers().forEach(exchange.getResponseHeaders()::set);
      exchange.sendResponseHeaders(answer.status(), body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private Answer answer(HttpExchange exchange) throws IOException {
    JsonNode request = JSON.readTree(exchange.getRequestBody());
    List<String> texts = request.path("input").valueStream().map(JsonNode::asText).toList();
    requests.add(texts);
    if (!("Bearer " + KEY).equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      return Answer.error(401, "the key");
    }
    if (!exchange.getRequestMethod().equals("POST")
        || !exchange.getRequestURI().getPath().equals("/v1/embeddings")) {
      return Answer.error(404, "the route");
    }
    if (!request.path("model").isTextual()
        || !request.properties().stream().allMatch(field -> FIELDS.contains(field.getKey()))
        || texts.isEmpty()
        || texts.size() > MOST_INPUTS
        || texts.contains("")) {
      return Answer.error(400, request);
    }
    return fault.apply(texts).orElseGet(() -> vectors(request, texts));
  }

  private Answer vectors(JsonNode request, List<String> texts) {
    ObjectNode body =
        JSON.createObjectNode().put("object", "list").put("model", request.path("model").asText());
    ArrayNode data = body.putArray("data");
    for (int i = texts.size() - 1; i >= 0; i--) {
      data.addObject()
          .put("object", "embedding")
          .put("index", i)
          .putPOJO(
              "embedding", vectorOf(texts.get(i), request.path("dimensions").asInt(dimensions)));
    }
    return new Answer(200, Map.of("Content-Type", "application/json"), body.toString());
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
