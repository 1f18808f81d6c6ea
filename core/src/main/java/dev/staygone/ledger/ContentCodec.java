package dev.staygone.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Body;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a record's content for storage. The first byte is the kind of body. Then come parts, each
 * a four-byte length and its bytes: the title, the document's name, the body, and each field's name
 * and value in name order. Empty content is no bytes. Readers are a count and one part each.
 */
public final class ContentCodec {
  private static final byte TEXT = 1;
  private static final byte DOCUMENT = 2;
  private static final byte UNUSABLE = 3;
  private static final byte[] NOTHING = new byte[0];

  private ContentCodec() {}

  public static byte[] encode(RecordContent content) {
    if (content.body().equals(Body.NONE)
        && content.title().isEmpty()
        && content.fields().isEmpty()) {
      return NOTHING;
    }
    List<byte[]> parts = new ArrayList<>();
    parts.add(content.title().getBytes(UTF_8));
    byte kind;
    if (content.body() instanceof Body.Document document) {
      kind = DOCUMENT;
      Collections.addAll(parts, document.name().getBytes(UTF_8), document.bytes());
    } else if (content.body() instanceof Body.Text text) {
      kind = TEXT;
      Collections.addAll(parts, NOTHING, text.text().getBytes(UTF_8));
    } else {
      kind = UNUSABLE;
      Collections.addAll(parts, NOTHING, ((Body.Unusable) content.body()).reason().getBytes(UTF_8));
    }
    new TreeMap<>(content.fields())
        .forEach(
            (name, value) ->
                Collections.addAll(parts, name.getBytes(UTF_8), value.getBytes(UTF_8)));
    return join(new byte[] {kind}, parts);
  }

  public static RecordContent decode(byte[] body) {
    if (body.length == 0) {
      return RecordContent.EMPTY;
    }
    ByteBuffer in = ByteBuffer.wrap(body);
    byte kind = in.get();
    String title = text(in);
    String name = text(in);
    Body decoded =
        switch (kind) {
          case TEXT -> new Body.Text(text(in));
          case DOCUMENT -> new Body.Document(name, part(in));
          case UNUSABLE -> new Body.Unusable(text(in));
          default -> throw new IllegalStateException("unknown kind of body: " + kind);
        };
    Map<String, String> fields = in.hasRemaining() ? new TreeMap<>() : Map.of();
    while (in.hasRemaining()) {
      fields.put(text(in), text(in));
    }
    return new RecordContent(title, decoded, fields);
  }

  static boolean holdsDocument(byte[] body) {
    return body.length > 0 && body[0] == DOCUMENT;
  }

  /** Everyone is stored as null. */
  public static byte @Nullable [] encode(Readers readers) {
    List<String> principals = readers.principals();
    return principals == null ? null : encodeTexts(principals);
  }

  public static Readers decodeReaders(byte @Nullable [] bytes) {
    return bytes == null ? Readers.EVERYONE : new Readers(decodeTexts(bytes));
  }

  public static byte[] encodeTexts(List<String> texts) {
    List<byte[]> parts = texts.stream().map(text -> text.getBytes(UTF_8)).toList();
    return join(ByteBuffer.allocate(Integer.BYTES).putInt(parts.size()).array(), parts);
  }

  public static List<String> decodeTexts(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    return Stream.generate(() -> text(in)).limit(in.getInt()).toList();
  }

  private static int sizeOf(List<byte[]> parts) {
    int size = 0;
    for (byte[] part : parts) {
      size += Integer.BYTES + part.length;
    }
    return size;
  }

  private static byte[] join(byte[] head, List<byte[]> parts) {
    ByteBuffer out = ByteBuffer.allocate(head.length + sizeOf(parts));
    out.put(head);
    for (byte[] part : parts) {
      out.putInt(part.length).put(part);
    }
    return out.array();
  }

  private static byte[] part(ByteBuffer in) {
    byte[] part = new byte[in.getInt()];
    in.get(part);
    return part;
  }

  private static String text(ByteBuffer in) {
    int length = in.getInt();
    int from = in.position();
    in.position(from + length);
    return length == 0 ? "" : new String(in.array(), in.arrayOffset() + from, length, UTF_8);
  }
}
