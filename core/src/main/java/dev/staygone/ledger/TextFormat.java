package dev.staygone.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Body;
import dev.staygone.spi.RecordContent;

/** How a source's text is written, where that text is a field and so has no file name to say it. */
public enum TextFormat {
  PLAIN,
  HTML,
  MARKDOWN;

  /**
   * Turns encoded text into a document, which is parsed at delivery. Other content stays as it is.
   */
  byte[] apply(byte[] encoded) {
    if (this == PLAIN || ContentCodec.holdsDocument(encoded)) {
      return encoded;
    }
    RecordContent content = ContentCodec.decode(encoded);
    if (!(content.body() instanceof Body.Text text) || text.text().isBlank()) {
      return encoded;
    }
    Body body =
        this == HTML ? Body.Document.html(text.text()) : Body.Document.markdown(text.text());
    return ContentCodec.encode(new RecordContent(content.title(), body, content.fields()));
  }

  /** The body as its source gave it. */
  public static Body asGiven(Body body) {
    return body instanceof Body.Document document && document.isField()
        ? new Body.Text(new String(document.bytes(), UTF_8))
        : body;
  }
}
