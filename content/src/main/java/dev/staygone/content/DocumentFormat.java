package dev.staygone.content;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Set;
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
  /** Office's newer formats, OpenDocument or EPUB. */
  ZIP,
  /** Office's older formats, an Outlook message, or an encrypted file of the newer formats. */
  COMPOUND_FILE,
  /** An office document in one XML file. */
  OFFICE_XML,
  RTF,
  /** One mail, or a web archive. */
  MIME,
  MAILBOX,
  PICTURE;

  /** PDF readers look this far for the header. */
  private static final int PDF_HEAD = 1024;

  /** A mail's headers can be this long. */
  private static final int HEAD = 32 * 1024;

  private static final String BOM = "(?:\u00ef\u00bb\u00bf)?\\s*+";
  private static final Pattern HTML_START =
      Pattern.compile(
          "(?is)"
              + BOM
              + "(<\\?xml[^>]*>\\s*)?(<!--.*?-->\\s*){0,3}+<(!doctype\\s+html|html[\\s>])");
  private static final Pattern TAG_START = Pattern.compile(BOM + "<[!a-zA-Z]");
  private static final Pattern PASSWORD_FIELD =
      Pattern.compile("(?i)<input\\b[^<>]{0,500}type=[\"']?password");
  private static final Pattern OFFICE_XML_START =
      Pattern.compile(
          BOM
              + "(<\\?[^>]*>\\s*){0,3}<(office:document\\s|w:wordDocument\\s"
              + "|(ss:)?Workbook\\s[^>]*schemas-microsoft-com:office:spreadsheet)");
  private static final Pattern PICTURE_START =
      Pattern.compile(
          "(?s)\\x89PNG\\r\\n|\\xff\\xd8\\xff|GIF8[79]a|II\\*\\x00|MM\\x00\\*|BM.{4}\\x00{4}");

  /** Often a login page or an error was saved under such a name. */
  private static final Set<String> NEVER_TEXT =
      Names.of(
          "pdf docx docm dotx xlsx xlsm xltx ppt pps pptx pptm ppsx odt ott ods odp epub png jpg"
              + " jpeg tif tiff bmp gif");

  /** These may start as a page or a mail does, and are still read as they are written. */
  private static final Set<String> ALWAYS_TEXT =
      Names.of(
          "md markdown mdx rst yaml yml properties http patch diff php jsp erb ejs hbs jte j2 jinja"
              + " twig cshtml vue svelte");

  /** Throws {@link UnreadableDocument} for what cannot be what its name says. */
  static DocumentFormat of(String name, byte[] bytes) {
    if (bytes.length == 0) {
      return TEXT;
    }
    String head = head(bytes);
    String extension = Names.extension(name);
    int pdfHeader = extension.equals("pdf") ? head.indexOf("%PDF-") : -1;
    if (head.startsWith("%PDF-") || (pdfHeader >= 0 && pdfHeader < PDF_HEAD)) {
      return PDF;
    }
    if (head.startsWith("PK\3\4")) {
      return ZIP;
    }
    if (head.startsWith("\u00d0\u00cf\u0011\u00e0")) {
      return COMPOUND_FILE;
    }
    if (head.startsWith("{\\rtf")) {
      return RTF;
    }
    if (PICTURE_START.matcher(head).lookingAt()) {
      return PICTURE;
    }

    return ALWAYS_TEXT.contains(extension) ? TEXT : ofText(extension, head);
  }

  static boolean isPlainText(String name, byte[] bytes) {
    try {
      return of(name, bytes) == TEXT;
    } catch (UnreadableDocument e) {
      return false;
    }
  }

  private static DocumentFormat ofText(String extension, String head) {
    if (OFFICE_XML_START.matcher(head).lookingAt()) {
      return OFFICE_XML;
    }
    if (MailHeaders.startMail(head, extension)) {
      return head.startsWith("From ") ? MAILBOX : MIME;
    }
    if (NEVER_TEXT.contains(extension)) {
      throw new UnreadableDocument(UnreadableReason.CORRUPT);
    }
    boolean page = HTML_START.matcher(head).lookingAt();
    return switch (extension) {
      case "html", "htm", "xhtml" -> HTML;
      case "txt" -> page && head.toLowerCase(Locale.ROOT).contains("<body") ? HTML : TEXT;
      // Web applications export pages, or bare tables, under these names.
      case "doc", "dot", "rtf", "xls", "eml", "msg", "mbox", "mht", "mhtml" -> {
        if (!page && !TAG_START.matcher(head).lookingAt()) {
          yield TEXT;
        }
        if (PASSWORD_FIELD.matcher(head).find() || extension.matches("eml|msg|mbox")) {
          throw new UnreadableDocument(UnreadableReason.CORRUPT);
        }
        yield HTML;
      }
      default -> page ? HTML : TEXT;
    };
  }

  private static String head(byte[] bytes) {
    String head = new String(bytes, 0, Math.min(bytes.length, HEAD), ISO_8859_1);
    return head.startsWith("\u00ff\u00fe") || head.startsWith("\u00fe\u00ff")
        ? new String(bytes, 0, head.length(), StandardCharsets.UTF_16)
        : head;
  }
}
