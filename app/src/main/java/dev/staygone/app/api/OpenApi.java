package dev.staygone.app.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.app.Version;
import dev.staygone.app.json.ErrorBody;
import dev.staygone.app.json.Json;
import dev.staygone.app.json.Schemas;
import dev.staygone.spi.internal.EnumNames;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The OpenAPI document of a list of routes. */
final class OpenApi {
  static final String PATH = "/openapi.json";
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");

  private final ObjectNode document = Json.MAPPER.createObjectNode().put("openapi", "3.1.0");
  private final Schemas schemas;

  private OpenApi() {
    document.putObject("info").put("title", "Staygone").put("version", Version.text());
    document.putObject("paths");
    ObjectNode components = document.putObject("components");
    components
        .putObject("securitySchemes")
        .putObject("token")
        .put("type", "http")
        .put("scheme", "bearer");
    schemas = new Schemas(components.putObject("schemas"));
  }

  static String of(List<Route> routes) {
    OpenApi api = new OpenApi();
    routes.forEach(api::add);
    return api.document.toString();
  }

  private void add(Route route) {
    ObjectNode operation =
        document
            .withObjectProperty("paths")
            .withObjectProperty(route.path())
            .putObject(route.method().toLowerCase(Locale.ROOT))
            .put("summary", route.summary());
    ArrayNode security = operation.putArray("security");
    if (route.role() != null) {
      security.addObject().putArray("token").add(EnumNames.of(route.role()));
    }
    ArrayNode params = operation.putArray("parameters");
    PLACEHOLDER
        .matcher(route.path())
        .results()
        .forEach(name -> param(params, name.group(1), "path").put("required", true));
    for (Route.Param one : route.params()) {
      ObjectNode param =
          param(params, one.name(), "query")
              .put("description", one.description())
              .put("required", one.use() == Route.Param.Use.REQUIRED);
      if (one.use() == Route.Param.Use.REPEATED) {
        param.putObject("schema").put("type", "array").set("items", schemas.of(String.class));
      }
    }
    if (route.path().equals(BatchRoute.PATH)) {
      param(params, BatchRoute.KEY_HEADER, "header")
          .put("description", "For 24 hours, the same key and body get the first answer.");
    }
    if (route.body() != null) {
      content(operation.putObject("requestBody"), route.body());
    }
    ObjectNode responses = operation.putObject("responses");
    content(responses.putObject("200").put("description", "Done."), route.answer());
    content(
        responses
            .putObject("default")
            .put("description", "Refused or failed. 503 comes with Retry-After."),
        ErrorBody.class);
  }

  private ObjectNode param(ArrayNode params, String name, String in) {
    return params
        .addObject()
        .put("name", name)
        .put("in", in)
        .set("schema", schemas.of(String.class));
  }

  private void content(ObjectNode parent, Class<?> type) {
    boolean html = type == Route.Html.class;
    parent
        .putObject("content")
        .putObject(html ? "text/html" : type == String.class ? "text/plain" : "application/json")
        .set("schema", schemas.of(html ? String.class : type));
  }
}
