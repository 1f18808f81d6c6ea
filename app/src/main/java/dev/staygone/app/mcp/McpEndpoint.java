package dev.staygone.app.mcp;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.operations.Operations;
import dev.staygone.search.Viewer;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.modern.McpHttp;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Answers one message of the protocol at a time, and keeps nothing between them. Any thread may use
 * it.
 *
 * <p>The SDK has one server for the older revisions and one for the newer, and each of its
 * transports serves only one of them. So the command and the API carry the messages, and this class
 * chooses the server.
 */
public final class McpEndpoint {
  static final String NAME = "staygone";

  private final ObjectMapper json =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private final HandshakeServer handshake;
  private final DiscoveryServer discovery;

  public McpEndpoint(Operations operations) {
    List<AgentTool<?>> tools = new AgentTools(operations).all();
    McpJsonMapper mapper = new JacksonMcpJsonMapper(json);
    handshake = new HandshakeServer(tools, mapper);
    discovery = new DiscoveryServer(tools, mapper);
  }

  /**
   * What to send back.
   *
   * @param status its status over HTTP
   * @param body one line of JSON, or empty for a message that takes no answer
   */
  public record Reply(int status, String body) {}

  /** Answers a message. The headers are null unless it came over HTTP. */
  public Reply answer(
      String text, Viewer viewer, @Nullable Function<String, @Nullable String> headers) {
    JsonNode message;
    try {
      message = json.readTree(text);
    } catch (JsonProcessingException e) {
      return refusal(NullNode.instance, ErrorCodes.PARSE_ERROR, "The message is not JSON.");
    }
    JsonNode id = message.path("id");
    String method = message.path("method").textValue();
    if (method == null ? message.has("result") || message.has("error") : id.isMissingNode()) {
      // We ask the client nothing, and no notification changes an answer.
      return new Reply(202, "");
    }
    boolean hasId = id.isTextual() || id.isInt() || id.isLong();
    if (method == null || !hasId) {
      return refusal(
          hasId ? id : NullNode.instance,
          ErrorCodes.INVALID_REQUEST,
          "Send one JSON-RPC request, with a method and an id.");
    }
    JsonNode params =
        message.hasNonNull("params") ? message.get("params") : json.createObjectNode();
    String version = params.path("_meta").path(McpSchema.MetaKeys.PROTOCOL_VERSION).textValue();
    if (headers != null && !agree(headers, method, params, version)) {
      return refusal(
          id,
          ErrorCodes.HEADER_MISMATCH,
          "The headers must name the request's method, its tool and a supported version.");
    }
    try {
      return dispatch(
          version,
          method,
          json.convertValue(id, Object.class),
          json.convertValue(params, Object.class),
          viewer);
    } catch (IllegalArgumentException e) {
      return refusal(id, ErrorCodes.INVALID_PARAMS, "The params do not fit the method.");
    }
  }

  private Reply dispatch(
      @Nullable String version, String method, Object id, Object params, Viewer viewer) {
    if (version == null) {
      return new Reply(
          200, json.valueToTree(handshake.answer(method, id, params, viewer)).toString());
    }
    JsonNode response = json.valueToTree(discovery.answer(method, id, params, viewer));
    int status =
        switch (response.at("/error/code").asInt()) {
          case 0 -> 200;
          case ErrorCodes.METHOD_NOT_FOUND -> 404;
          case ErrorCodes.INTERNAL_ERROR -> 500;
          default -> 400;
        };
    return new Reply(status, response.toString());
  }

  /** A proxy may allow a request by its headers, so they must say what its body does. */
  private static boolean agree(
      Function<String, @Nullable String> headers,
      String method,
      JsonNode params,
      @Nullable String version) {
    String claimed = headers.apply(McpHttp.Headers.MCP_PROTOCOL_VERSION);
    if (version == null) {
      return claimed == null
          || HandshakeServer.VERSIONS.contains(claimed)
          || method.equals(McpSchema.METHOD_INITIALIZE);
    }
    return version.equals(claimed)
        && method.equals(headers.apply(McpHttp.Headers.MCP_METHOD))
        && (!method.equals(McpSchema.METHOD_TOOLS_CALL)
            || params.path("name").asText().equals(headers.apply(McpHttp.Headers.MCP_NAME)));
  }

  private Reply refusal(JsonNode id, int code, String message) {
    ObjectNode response = json.createObjectNode().put("jsonrpc", "2.0");
    response.set("id", id);
    response.putObject("error").put("code", code).put("message", message);
    return new Reply(400, response.toString());
  }
}
