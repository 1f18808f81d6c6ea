package dev.staygone.sinks.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Writes a change as a message, and reads one back. */
final class Messages {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String OMITTED = "omitted_chunks";
  // Room for the key, the headers and Kafka's framing.
  private static final int OVERHEAD = 512;

  private Messages() {}

  static ProducerRecord<byte[], byte[]> of(
      Sink.Change change, String topic, Stamp stamp, int messageBytes) {
    byte[] key = change.key().toString().getBytes(UTF_8);
    byte[] value =
        change instanceof Sink.Put put ? value(put.revision(), messageBytes - OVERHEAD) : null;
    var message = new ProducerRecord<>(topic, stamp.partitionOf(key), key, value);
    message.headers().add("staygone-fence", Long.toString(change.fence()).getBytes(UTF_8));
    stamp.addTo(message.headers());
    return message;
  }

  static Optional<Hash> key(byte @Nullable [] key) {
    return key == null ? Optional.empty() : Hash.parse(new String(key, UTF_8));
  }

  /** Is empty for a record of another source. */
  static Optional<Sink.Stored> stored(Hash key, byte[] value, String source) {
    JsonNode record = parse(value);
    return source.equals(record.path("source").textValue())
        ? Optional.of(
            new Sink.Stored(
                key,
                record.path("id").asText(),
                record.path("revision").asLong(),
                !record.has(OMITTED)))
        : Optional.empty();
  }

  /**
   * A message that is too large would be refused for ever, and leave the outdated one in its place.
   * So it loses its last chunks and says so, or is a tombstone if it does not fit without any.
   */
  private static byte @Nullable [] value(Sink.Revision revision, int limit) {
    List<String> chunks = revision.chunks();
    ObjectNode record =
        JSON.createObjectNode()
            .put("source", revision.source())
            .put("id", revision.id())
            .put("revision", revision.number())
            .put("title", revision.title())
            .putPOJO("readers", revision.readers().principals())
            .putPOJO("chunks", chunks);
    byte[] whole = bytes(record);
    if (whole.length <= limit) {
      return whole;
    }
    int room =
        limit - bytes(record.putPOJO("chunks", List.of()).put(OMITTED, chunks.size())).length;
    if (room < 0) {
      return null;
    }
    int kept = 0;
    for (; kept < chunks.size(); kept++) {
      room -= bytes(chunks.get(kept)).length + 1;
      if (room < 0) {
        break;
      }
    }
    return bytes(
        record.putPOJO("chunks", chunks.subList(0, kept)).put(OMITTED, chunks.size() - kept));
  }

  private static byte[] bytes(Object value) {
    try {
      return JSON.writeValueAsBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonNode parse(byte[] value) {
    try {
      return JSON.readTree(value);
    } catch (IOException e) {
      return MissingNode.getInstance();
    }
  }
}
