package dev.staygone.sinks.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.utils.Utils;

/**
 * The topic's owner and layout. A topic has no metadata of its own, so every message carries them
 * in headers.
 *
 * @param partitions how many the topic had at our first message. Later ones go unused, since a
 *     tombstone removes nothing from another partition.
 */
record TopicHeaders(String ledgerId, int partitions) {
  private static final String HEADER = "staygone-ledger";
  private static final Pattern FORM = Pattern.compile("(.+)/([1-9]\\d{0,8})");

  static Optional<TopicHeaders> in(Headers headers) {
    return Optional.ofNullable(headers.lastHeader(HEADER))
        .map(Header::value)
        .map(value -> FORM.matcher(new String(value, UTF_8)))
        .filter(Matcher::matches)
        .map(parts -> new TopicHeaders(parts.group(1), Integer.parseInt(parts.group(2))));
  }

  Header header() {
    return new RecordHeader(HEADER, (ledgerId + "/" + partitions).getBytes(UTF_8));
  }

  /** Where Kafka's own partitioner would put it. */
  int partitionOf(byte[] key) {
    return Utils.toPositive(Utils.murmur2(key)) % partitions;
  }
}
