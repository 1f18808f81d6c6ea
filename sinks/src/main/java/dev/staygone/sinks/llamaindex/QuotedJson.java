package dev.staygone.sinks.llamaindex;

import com.fasterxml.jackson.core.JsonParseException;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.util.HexFormat;

/**
 * Streams the inside of a JSON string. The index store keeps each index as one such string, which
 * names every node and so may be too large for the memory.
 */
final class QuotedJson {
  private QuotedJson() {}

  /** Reads from after the opening quote, and ends at the closing one. */
  static Reader unescaping(Reader in) {
    return new Reader() {
      private boolean ended;

      @Override
      public int read(char[] buffer, int offset, int length) throws IOException {
        int count = 0;
        while (!ended && count < length) {
          char next = next(in);
          ended = next == '"';
          if (!ended) {
            buffer[offset + count++] = next == '\\' ? escaped(in) : next;
          }
        }
        return ended && count == 0 ? -1 : count;
      }

      @Override
      public void close() {}
    };
  }

  /** Writes neither the opening quote nor the closing one. */
  static Writer escaping(Writer out) {
    return new Writer() {
      @Override
      public void write(char[] buffer, int offset, int length) throws IOException {
        for (int i = offset; i < offset + length; i++) {
          char next = buffer[i];
          if (next == '"' || next == '\\') {
            out.write('\\');
            out.write(next);
          } else if (next < ' ' || next > '~') {
            out.write("\\u" + HexFormat.of().toHexDigits(next));
          } else {
            out.write(next);
          }
        }
      }

      @Override
      public void flush() {}

      @Override
      public void close() {}
    };
  }

  private static char escaped(Reader in) throws IOException {
    char kind = next(in);
    int plain = "\"\\/bfnrt".indexOf(kind);
    if (plain >= 0) {
      return "\"\\/\b\f\n\r\t".charAt(plain);
    }
    String digits = new String(new char[] {next(in), next(in), next(in), next(in)});
    if (kind != 'u' || !digits.chars().allMatch(HexFormat::isHexDigit)) {
      throw new JsonParseException("A wrong escape");
    }
    return (char) HexFormat.fromHexDigits(digits);
  }

  private static char next(Reader in) throws IOException {
    int next = in.read();
    if (next < 0) {
      throw new JsonParseException("A string with no end");
    }
    return (char) next;
  }
}
