package dev.staygone.app.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.app.json.Json;
import dev.staygone.app.json.JsonInput;
import dev.staygone.search.Viewer;
import dev.staygone.spi.Problem;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A tool that only reads. Its definition and its results are plain JSON, which each revision of the
 * protocol converts to its own types.
 *
 * @param schema the JSON Schema of its arguments
 * @param type the record that its arguments are read into
 */
record AgentTool<A>(
    String name,
    String title,
    String description,
    Map<String, Object> schema,
    Class<A> type,
    BiFunction<A, Viewer, Object> work) {
  static final JsonInput ARGUMENTS = new JsonInput("The call", "the tool's input schema");

  /**
   * Stands in for the SDK's validator. {@link #call} checks the arguments, and can also tell the
   * model what to do next.
   */
  static final JsonSchemaValidator LEFT_TO_THE_TOOL =
      (schema, arguments) -> JsonSchemaValidator.ValidationResponse.asValid(Json.text(arguments));

  private static final String VIEWER = "viewer";

  /** The viewer travels beside a request, where nothing that the model writes can reach it. */
  static McpTransportContext contextOf(Viewer viewer) {
    return McpTransportContext.create(Map.of(VIEWER, viewer));
  }

  Map<String, Object> definition() {
    return Map.of(
        "name",
        name,
        "title",
        title,
        "description",
        description,
        "inputSchema",
        schema,
        "annotations",
        Map.of(
            "readOnlyHint",
            true,
            "destructiveHint",
            false,
            "idempotentHint",
            true,
            "openWorldHint",
            false));
  }

  /** A failure is a result too, since a client shows the model no error of the protocol. */
  JsonNode call(@Nullable Map<String, Object> arguments, McpTransportContext context) {
    ObjectNode result = Json.MAPPER.createObjectNode();
    String text;
    try {
      A given =
          ARGUMENTS.read(Json.text(arguments == null ? Map.of() : arguments).getBytes(UTF_8), type);
      Object answer = work.apply(given, (Viewer) Objects.requireNonNull(context.get(VIEWER)));
      text = Json.text(answer);
      result.put("isError", false).set("structuredContent", Json.MAPPER.valueToTree(answer));
    } catch (RuntimeException failure) {
      Problem problem = Problem.of(failure);
      text = problem.reason() + " " + problem.nextStep();
      result.put("isError", true);
    }
    result.putArray("content").addObject().put("type", "text").put("text", text);
    return result;
  }
}
