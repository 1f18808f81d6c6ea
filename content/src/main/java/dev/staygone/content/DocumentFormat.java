package dev.staygone.content;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Which parser a document needs. The first bytes take priority over the name, which is often wrong.
 */
enum DocumentFormat {
  TEXT,
  /** {@link #of} calls it text, and {@link TextProcessor} tells it by its name. */
  MARKDOWN,
  HTML,
  PDF,
  /** A zip, as in {@code .docx}. */
  WORD,
  /** A compound file, as in {@code .doc}. An encrypted {@code .docx} is one too. */
  OLD_WORD,
  RTF;

  /** PDF readers look this far for the header. */
  private static final int HEAD = 1024;

  private static final Pattern HTML_START =
      Pattern.compile(
          "(?i)(\u00ef\u00bb\u00bf)?\\s*(<\\?xml[^>]*>\\s*)?<(!doctype\\s+html|html[\\s>])");

  static DocumentFormat of(String name, byte[] bytes) {
    if (bytes.length == 0) {
      return TEXT;
    }
    String head = new String(bytes, 0, Math.min(bytes.length, HEAD), ISO_8859_1);
    String extension = name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    if (head.startsWith("%PDF-") || (extension.equals("pdf") && head.contains("%PDF-"))) {
      return PDF;
    }
    if (head.startsWith("PK\3\4")) {
      return WORD;
    }
    if (head.startsWith("\u00d0\u00cf\u0011\u00e0")) {
      return OLD_WORD;
    }
    if (head.startsWith("{\\rtf")) {
      return RTF;
    }
    return switch (extension) {
      case "html", "htm", "xhtml" -> HTML;
      case "txt", "md", "markdown" -> TEXT;
      // Often a login page or an error that was saved under the document's name.
      case "pdf", "docx" -> throw new UnreadableDocument(UnreadableReason.CORRUPT);
      default -> HTML_START.matcher(head).lookingAt() ? HTML : TEXT;
    };
  }
}
