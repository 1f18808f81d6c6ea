package dev.staygone.sinks.opensearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.spi.Problem;
import dev.staygone.spi.internal.Units;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;

/**
 * Calls one index's REST API. The server's own reasons quote documents, so a failure gives only its
 * status and the type of its error.
 */
final class OpenSearchApi {
  private static final String INDEX_MISSING = "index_not_found_exception";

  /** Made on the first call. It follows no redirect, so credentials stay with the origin. */
  private static final class Shared {
    static final ObjectMapper JSON = new ObjectMapper();
    static final HttpClient CLIENT =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(5))
            .build();
  }

  private final String sinkName;
  private final OpenSearchEndpoint endpoint;

  OpenSearchApi(String sinkName, OpenSearchEndpoint endpoint) {
    this.sinkName = sinkName;
    this.endpoint = endpoint;
  }

  /** An answer of any status. */
  record Reply(int status, JsonNode body) {
    String error() {
      return errorType(body);
    }

    boolean indexIsMissing() {
      return error().equals(INDEX_MISSING);
    }
  }

  static ObjectNode object() {
    return Shared.JSON.createObjectNode();
  }

  static JsonNode tree(Object value) {
    return Shared.JSON.valueToTree(value);
  }

  static byte[] bytes(Object value) {
    try {
      return Shared.JSON.writeValueAsBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The error type in an answer or one of its items, or "" if it has none that is safe to show. */
  static String errorType(JsonNode answer) {
    String type = answer.path("error").path("type").asText();
    return type.matches("[a-z_]{1,80}") ? type : "";
  }

  String address() {
    return endpoint.address();
  }

  Duration timeout() {
    return endpoint.timeout();
  }

  String path(String rest) {
    return "/" + endpoint.index() + rest;
  }

  /** Posts to a path under the index. */
  JsonNode post(String rest, Object body) {
    return accepted(send("POST", path(rest), bytes(body)));
  }

  /** Searches, and fails unless every shard answered in full. */
  JsonNode search(String parameters, Object body) {
    return complete(post("/_search?allow_partial_search_results=false" + parameters, body));
  }

  /** Makes every write so far visible to searches. */
  void refresh() {
    complete(accepted(send("POST", path("/_refresh"), new byte[0])));
  }

  JsonNode complete(JsonNode answer) {
    JsonNode shards = answer.path("_shards");
    // A shard with no copy left is not counted as failed. A refresh counts spare replicas too.
    int needed = answer.has("hits") ? shards.path("total").asInt() : 1;
    if (shards.path("failed").asInt(1) > 0
        || shards.path("successful").asInt() < needed
        || answer.path("timed_out").asBoolean()
        || answer.path("terminated_early").asBoolean()) {
      throw incomplete();
    }
    return answer;
  }

  Problem incomplete() {
    return failed("gave only part of an answer", "Check the cluster's health, then try again.");
  }

  JsonNode accepted(Reply reply) {
    if (reply.status() / 100 == 2) {
      if (!reply.body().isObject()) {
        throw failed("did not answer as OpenSearch does", "Check its url.");
      }
      return reply.body();
    }
    if (reply.indexIsMissing()) {
      throw failed("has no index '" + endpoint.index() + "'", "Check its url and index.");
    }
    throw failed(
        "answered HTTP " + reply.status() + (reply.error().isEmpty() ? "" : ", " + reply.error()),
        switch (reply.status()) {
          case 401, 403 -> "Check its credentials, and their permissions on the index.";
          case 301, 302, 303, 307, 308 ->
              "Redirects are not followed. Set url to the final address.";
          default -> "Check the cluster's health and its log, then try again.";
        });
  }

  Reply send(String method, String path, byte[] body) {
    HttpRequest request =
        endpoint
            .request(path)
            .setHeader(
                "Content-Type",
                path.contains("/_bulk") ? "application/x-ndjson" : "application/json")
            .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
            .build();
    // The client's own time-out ends with the headers, and a body can stall as well.
    Future<HttpResponse<byte[]>> call =
        Shared.CLIENT.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
    try {
      HttpResponse<byte[]> response =
          call.get(endpoint.timeout().toMillis(), TimeUnit.MILLISECONDS);
      return new Reply(response.statusCode(), parse(response.body()));
    } catch (InterruptedException e) {
      throw Problem.interrupted();
    } catch (TimeoutException e) {
      throw failed(
          "did not answer within " + Units.format(endpoint.timeout()),
          "Check the cluster's load, or raise the sink's timeout.");
    } catch (ExecutionException e) {
      throw e.getCause() instanceof SSLException
          ? failed(
              "has a TLS certificate or protocol that was not accepted",
              "Check its url, and that Java's trust store holds the cluster's authority.")
          : failed("could not be reached", "Check its url, and that the cluster is up.");
    } finally {
      call.cancel(true);
    }
  }

  Problem failed(String what, String nextStep) {
    return Problem.failed("Sink '%s' %s.".formatted(sinkName, what), nextStep);
  }

  Problem unfit(String why, String nextStep) {
    return Problem.badInput(
        "The index '%s' of sink '%s' %s.".formatted(endpoint.index(), sinkName, why), nextStep);
  }

  private static JsonNode parse(byte[] body) {
    try {
      return Shared.JSON.readTree(body);
    } catch (IOException e) {
      return MissingNode.getInstance();
    }
  }
}
