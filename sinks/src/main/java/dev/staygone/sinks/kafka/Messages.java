package dev.staygone.sinks.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.staygone.sinks.metadata.StoredFields;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import dev.staygone.spi.Sink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Writes a change as a message, and reads one back. */
final class Messages {
  private static final ObjectMapper JSON = new ObjectMapper();
  static final String FENCE = "staygone-fence";
  static final String BATCH = "staygone-batch";
  private static final String OMITTED = "omitted_chunks";
  // Room for the key, the headers and Kafka's framing.
  private static final int OVERHEAD = 512;

  private final String topic;
  private final TopicHeaders topicHeaders;
  private final Header stampHeader;
  private final int limit;
  private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
  private final JsonGenerator json;

  /** For one batch, on one thread. */
  Messages(String topic, TopicHeaders topicHeaders, int messageBytes) {
    this.topic = topic;
    this.topicHeaders = topicHeaders;
    this.stampHeader = topicHeaders.header();
    this.limit = messageBytes - OVERHEAD;
    try {
      this.json = JSON.createGenerator(buffer).setRootValueSeparator(null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  ProducerRecord<byte[], byte[]> of(Sink.Change change, long batch, long time) {
    byte[] key = change.key().toString().getBytes(UTF_8);
    byte[] value = change instanceof Sink.Put put ? value(put.revision()) : null;
    var message = new ProducerRecord<>(topic, topicHeaders.partitionOf(key), time, key, value);
    message.headers().add(FENCE, Long.toString(change.fence()).getBytes(UTF_8));
    if (batch > 0) {
      message.headers().add(BATCH, Long.toString(batch).getBytes(UTF_8));
    }
    message.headers().add(stampHeader);
    return message;
  }

  static Optional<Hash> key(byte @Nullable [] key) {
    return key == null ? Optional.empty() : Hash.parse(new String(key, UTF_8));
  }

  /** The number in one of our headers, or 0. */
  static long number(Headers headers, String name) {
    Header header = headers.lastHeader(name);
    String text = header == null || header.value() == null ? "" : new String(header.value(), UTF_8);
    return text.matches("\\d{1,18}") ? Long.parseLong(text) : 0;
  }

  /** Reports nothing for a record of another source. */
  static void read(
      Hash key,
      byte[] value,
      String source,
      Consumer<Sink.Stored> records,
      Consumer<Sink.Chunk> chunks) {
    JsonNode record = parse(value);
    if (!source.equals(record.path("source").textValue())) {
      return;
    }
    records.accept(
        new Sink.Stored(
            key,
            record.path("id").asText(),
            record.path("revision").asLong(),
            !record.has(OMITTED)));
    List<String> names = new ArrayList<>();
    record.path("readers").forEach(name -> names.add(name.asText()));
    Readers readers = record.path("readers").isArray() ? new Readers(names) : Readers.EVERYONE;
    Map<String, String> fields = StoredFields.read(record.path("fields"));
    int position = 0;
    for (JsonNode text : record.path("chunks")) {
      chunks.accept(
          new Sink.Chunk(
              key, position++, text.asText(), record.path("title").asText(), readers, fields));
    }
  }

  /**
   * A message that is too large would be refused for ever, and leave the outdated one in its place.
   * So it loses its last chunks and says so, or is a tombstone if it does not fit without any.
   */
  private byte @Nullable [] value(Sink.Revision revision) {
    int chunks = revision.chunks().size();
    byte[] whole = withFirst(chunks, revision);
    if (whole.length <= limit) {
      return whole;
    }
    byte[] fitting = null;
    for (int low = 0, high = chunks - 1; low <= high; ) {
      int kept = (low + high) >>> 1;
      byte[] value = withFirst(kept, revision);
      if (value.length <= limit) {
        fitting = value;
        low = kept + 1;
      } else {
        high = kept - 1;
      }
    }
    return fitting;
  }

  private byte[] withFirst(int kept, Sink.Revision revision) {
    buffer.reset();
    try {
      json.writeStartObject();
      json.writeStringField("source", revision.source());
      json.writeStringField("id", revision.id());
      json.writeNumberField("revision", revision.number());
      json.writeStringField("title", revision.title());
      json.writeObjectField("readers", revision.readers().principals());
      json.writeArrayFieldStart("chunks");
      for (int i = 0; i < kept; i++) {
        // The JDK encodes text several times faster than the generator does.
        byte[] chunk = revision.chunks().get(i).getBytes(UTF_8);
        json.writeUTF8String(chunk, 0, chunk.length);
      }
      json.writeEndArray();
      String fields = StoredFields.json(revision.shortFields());
      if (fields != null) {
        json.writeFieldName("fields");
        json.writeRawValue(fields);
      }
      if (!revision.places().isEmpty()) {
        json.writeObjectField("places", revision.places().subList(0, kept));
      }
      if (kept < revision.chunks().size()) {
        json.writeNumberField(OMITTED, revision.chunks().size() - kept);
      }
      json.writeEndObject();
      json.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return buffer.toByteArray();
  }

  private static JsonNode parse(byte[] value) {
    try {
      return JSON.readTree(value);
    } catch (IOException e) {
      return MissingNode.getInstance();
    }
  }
}
