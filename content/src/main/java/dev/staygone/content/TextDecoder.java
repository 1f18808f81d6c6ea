package dev.staygone.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.parser.txt.Icu4jEncodingDetector;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a document's bytes as text, and rejects binary data.
 *
 * <p>The detector runs last. On its own it misreads short files, and files whose first character
 * outside ASCII comes late.
 */
final class TextDecoder {
  private static final Charset WESTERN = Charset.forName("windows-1252");

  /** With fewer bytes outside ASCII than this, the detector is usually wrong. */
  private static final int ENOUGH_TO_GUESS = 16;

  private TextDecoder() {}

  static Reader reader(byte[] bytes) {
    return reader(bytes, EncodingDeclaration.NONE);
  }

  /**
   * The encoding that a document declares. It is often stale, so a BOM or valid UTF-8 overrides it.
   */
  interface EncodingDeclaration {
    EncodingDeclaration NONE = () -> null;

    @Nullable Charset read() throws IOException;
  }

  static Reader reader(byte[] bytes, EncodingDeclaration declaration) {
    try {
      Charset charset = charset(bytes, declaration);
      if (CharCounts.of(open(bytes, charset)).isBinary()) {
        throw new UnreadableDocument(UnreadableReason.UNSUPPORTED);
      }
      return open(bytes, charset);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Charset charset(byte[] bytes, EncodingDeclaration declaration) throws IOException {
    String marked = withoutMark(bytes).getBOMCharsetName();
    if (marked != null) {
      return Charset.forName(marked);
    }
    CharCounts asUtf8 = CharCounts.of(open(bytes, UTF_8));
    if (asUtf8.isWellFormed() && !asUtf8.isBinary()) {
      return UTF_8;
    }
    Charset charset = declaration.read();
    if (charset == null && asUtf8.isWorthGuessing()) {
      charset = guess(bytes);
    }
    // Windows-1252 is Latin-1 with quotation marks and the euro in place of control codes.
    return charset == null || charset.equals(UTF_8) || charset.equals(StandardCharsets.ISO_8859_1)
        ? WESTERN
        : charset;
  }

  /** The detector reads only a few kilobytes, so it starts near the first byte outside ASCII. */
  private static @Nullable Charset guess(byte[] bytes) throws IOException {
    int ascii = 0;
    while (ascii < bytes.length && bytes[ascii] > 0) {
      ascii++;
    }
    int from = Math.max(0, ascii - 16);
    return new Icu4jEncodingDetector()
        .detect(new ByteArrayInputStream(bytes, from, bytes.length - from), new Metadata());
  }

  private static Reader open(byte[] bytes, Charset charset) throws IOException {
    return new InputStreamReader(withoutMark(bytes), charset);
  }

  private static BOMInputStream withoutMark(byte[] bytes) throws IOException {
    return BOMInputStream.builder()
        .setByteArray(bytes)
        .setByteOrderMarks(
            ByteOrderMark.UTF_8,
            ByteOrderMark.UTF_16LE,
            ByteOrderMark.UTF_16BE,
            ByteOrderMark.UTF_32LE,
            ByteOrderMark.UTF_32BE)
        .get();
  }

  /** Counts the kinds of character in the text, as decoded with one charset. */
  private record CharCounts(int all, int beyondAscii, int malformed, int controls, int zeros) {
    static CharCounts of(Reader text) throws IOException {
      char[] buffer = new char[4096];
      int all = 0;
      int beyondAscii = 0;
      int malformed = 0;
      int controls = 0;
      int zeros = 0;
      for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
        all += count;
        for (int i = 0; i < count; i++) {
          char c = buffer[i];
          beyondAscii += c > 0x7f ? 1 : 0;
          zeros += c == 0 ? 1 : 0;
          malformed += c == '\ufffd' ? 1 : 0;
          controls += c < ' ' && "\b\t\n\f\r\u001a\u001b".indexOf(c) < 0 ? 1 : 0;
        }
      }
      return new CharCounts(all, beyondAscii, malformed, controls, zeros);
    }

    /** Tolerates a few stray bytes in a UTF-8 file. */
    boolean isWellFormed() {
      return malformed * 4 <= beyondAscii;
    }

    /** Any binary data decodes as UTF-16, but real UTF-16 text has a zero byte in every space. */
    boolean isWorthGuessing() {
      return isBinary() ? zeros > all / 50 : beyondAscii >= ENOUGH_TO_GUESS;
    }

    /**
     * About a tenth of compressed data is control codes, and most other binary data has far more.
     */
    boolean isBinary() {
      return controls > 1 && controls > all / 50;
    }
  }
}
