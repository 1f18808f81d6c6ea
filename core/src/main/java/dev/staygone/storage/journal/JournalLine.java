package dev.staygone.storage.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.zip.CRC32;

/** A line of a journal: text padded to one width, and then its CRC-32. */
public final class JournalLine {
  public static final int WIDTH = 128;
  public static final int MAX_TEXT = WIDTH - 10;

  private JournalLine() {}

  public static String of(String text) {
    CRC32 check = new CRC32();
    check.update(text.getBytes(UTF_8));
    return text
        + " ".repeat(MAX_TEXT + 1 - text.length())
        + HexFormat.of().toHexDigits((int) check.getValue())
        + "\n";
  }

  /** Returns empty text for a line that fails its check. */
  public static String textOf(String line) {
    String text = line.substring(0, Math.min(MAX_TEXT, line.length())).strip();
    return of(text).equals(line) ? text : "";
  }
}
