package dev.staygone.app.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.spi.internal.EnumNames;
import dev.staygone.sync.Counts;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes records as JSON Schema, by the rules with which {@link Json} writes them. */
public final class Schemas {
  private final ObjectNode named;
  private final Map<String, Class<?>> defined = new HashMap<>();

  /** Each record's schema goes into this object, under {@code #/components/schemas}. */
  public Schemas(ObjectNode named) {
    this.named = named;
  }

  public ObjectNode of(Class<?> type) {
    return of(Json.MAPPER.constructType(type));
  }

  private ObjectNode of(JavaType type) {
    ObjectNode schema = Json.MAPPER.createObjectNode();
    Class<?> raw = type.getRawClass();
    if (raw == String.class || Json.TEXTUAL.contains(raw)) {
      schema.put("type", "string");
      return raw == Instant.class ? schema.put("format", "date-time") : schema;
    }
    if (raw.isEnum()) {
      ArrayNode values = schema.put("type", "string").putArray("enum");
      Stream.of(raw.getEnumConstants())
          .forEach(constant -> values.add(EnumNames.of((Enum<?>) constant)));
      return schema;
    }
    if (raw == List.class || raw == Stream.class) {
      return schema.put("type", "array").set("items", of(type.containedType(0)));
    }
    if (raw == Map.class) {
      return schema.put("type", "object").set("additionalProperties", of(type.getContentType()));
    }
    if (raw.isRecord()) {
      return schema.put("$ref", "#/components/schemas/" + define(raw));
    }
    if (List.of(long.class, Long.class, int.class, Integer.class).contains(raw)) {
      return schema.put("type", "integer").put("format", "int64");
    }
    if (List.of(double.class, Double.class, float.class, Duration.class).contains(raw)) {
      return schema.put("type", "number");
    }
    return schema.put("type", raw == boolean.class || raw == Boolean.class ? "boolean" : "object");
  }

  private String define(Class<?> record) {
    Class<?> outer = record.getEnclosingClass();
    boolean qualified =
        outer != null && outer.getName().matches("dev\\.staygone\\.(?!app\\.(api|json)\\.).*");
    String name = (qualified ? SchemaNames.of(requireNonNull(outer)) : "") + SchemaNames.of(record);
    if (!record.equals(defined.computeIfAbsent(name, unused -> record))) {
      throw new IllegalStateException("Two records would share the schema " + name);
    }
    if (!named.has(name)) {
      ObjectNode schema = named.putObject(name).put("type", "object");
      addProperties(record, schema.putObject("properties"), schema.putArray("required"));
    }
    return name;
  }

  private void addProperties(Class<?> record, ObjectNode properties, ArrayNode required) {
    for (RecordComponent part : record.getRecordComponents()) {
      if (part.getType() == Counts.class) {
        addProperties(Counts.class, properties, required);
        continue;
      }
      String name =
          PropertyNamingStrategies.SnakeCaseStrategy.INSTANCE.translate(part.getName())
              + (part.getType() == Duration.class ? "_seconds" : "");
      ObjectNode schema = of(Json.MAPPER.constructType(part.getGenericType()));
      if (!part.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
        required.add(name);
      } else if (schema.has("type") && !schema.has("enum")) {
        String type = schema.get("type").asText();
        schema.putArray("type").add(type).add("null");
      }
      properties.set(name, schema);
    }
  }
}
