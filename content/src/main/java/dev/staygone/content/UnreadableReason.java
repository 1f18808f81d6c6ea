package dev.staygone.content;

import dev.staygone.spi.Body;
import dev.staygone.spi.internal.Units;

/**
 * Why a document cannot be read. The messages are fixed, since a parser's own may quote the body.
 */
enum UnreadableReason {
  UNSUPPORTED("The document's format is not supported."),
  SECRET("The document is a key, a certificate or another secret."),
  CORRUPT("The document is corrupt or cut short."),
  ENCRYPTED("The document is encrypted."),
  TOO_LARGE("The document is larger than " + (Body.MAX_BYTES >> 20) + " MB."),
  TOO_MUCH_TEXT(
      "The document holds more than " + DocumentLimits.TEXT / 1_000_000 + " million characters."),
  UNPACKS_TOO_LARGE("The document unpacks to more than " + DocumentLimits.UNPACKED_MB + " MB."),
  TOO_MANY_PARTS("The document holds more than " + DocumentLimits.PARTS + " files."),
  TOO_MANY_PIXELS("The picture has more than " + DocumentLimits.MEGAPIXELS + " million pixels."),
  OCR_FAILED("Tesseract failed on a scanned page. Check that it runs on this machine."),
  TOO_DEEP("The document is nested too deeply."),
  TOO_SLOW("The document took more than " + Units.format(DocumentLimits.PARSE_TIME) + " to parse."),
  OUT_OF_MEMORY("The document needs more than " + DocumentLimits.PARSER_HEAP_MB + " MB to parse."),
  CRASHED("The parser stopped twice while it read the document."),
  HEAP_TOO_SMALL("The document's text does not fit in Java's heap. Raise -Xmx in JAVA_OPTS.");

  private final String message;

  UnreadableReason(String message) {
    this.message = message;
  }

  String message() {
    return message;
  }
}
