package dev.staygone.app.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.databind.util.NameTransformer;
import dev.staygone.review.ReviewItem;
import dev.staygone.review.ReviewKey;
import dev.staygone.spi.Hash;
import dev.staygone.sync.Counts;
import dev.staygone.window.SourceStatus;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * Writes the engine's records. Names are in snake case, nulls are left out, a duration is a number
 * under a name that ends in {@code _seconds}, and {@link Counts} are spread into their parent.
 */
public final class Json {
  /** Types that are written as their {@code toString}. */
  static final List<Class<?>> TEXTUAL = List.of(Instant.class, Hash.class, ReviewKey.class);

  public static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(
                  JsonInclude.Include.NON_NULL, JsonInclude.Include.NON_NULL))
          .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          // Output that was cut short by an error must not be closed into valid JSON.
          .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
          .disable(
              SerializationFeature.WRAP_EXCEPTIONS, SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
          .addMixIn(SourceStatus.class, KeptNulls.class)
          .addMixIn(ReviewItem.class, KeptNulls.class)
          .addModule(module())
          .build();

  private Json() {}

  /** Fields that are written even when null, since scripts read them unconditionally. */
  interface KeptNulls {
    @JsonInclude(JsonInclude.Include.ALWAYS)
    Instant provenAsOf();

    @JsonInclude(JsonInclude.Include.ALWAYS)
    String id();
  }

  public static void write(Object value, Writer out) {
    try {
      MAPPER.writeValue(out, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String text(Object value) {
    StringWriter out = new StringWriter();
    write(value, out);
    return out.toString();
  }

  private static SimpleModule module() {
    SimpleModule module = new SimpleModule();
    TEXTUAL.forEach(type -> module.addSerializer(type, ToStringSerializer.instance));
    return module
        .addSerializer(Duration.class, new Seconds())
        .addSerializer(Stream.class, new Lazily())
        .setSerializerModifier(new Shapes());
  }

  private static final class Seconds extends JsonSerializer<Duration> {
    @Override
    public void serialize(Duration value, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      out.writeNumber(BigDecimal.valueOf(value.toMillis(), 3).stripTrailingZeros().toPlainString());
    }
  }

  private static final class Lazily extends JsonSerializer<Object> {
    @Override
    public void serialize(Object stream, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      out.writeStartArray();
      // An iterator would buffer whole inner streams.
      ((Stream<?>) stream)
          .forEachOrdered(
              item -> {
                try {
                  provider.defaultSerializeValue(item, out);
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              });
      out.writeEndArray();
    }
  }

  private static final class Shapes extends BeanSerializerModifier {
    private static final long serialVersionUID = 1L;

    @Override
    public List<BeanPropertyWriter> changeProperties(
        SerializationConfig config, BeanDescription bean, List<BeanPropertyWriter> properties) {
      properties.replaceAll(
          property -> {
            if (property.getType().hasRawClass(Duration.class)) {
              return property.rename(NameTransformer.simpleTransformer("", "_seconds"));
            }
            return property.getType().hasRawClass(Counts.class)
                ? property.unwrappingWriter(NameTransformer.NOP)
                : property;
          });
      return properties;
    }
  }
}
