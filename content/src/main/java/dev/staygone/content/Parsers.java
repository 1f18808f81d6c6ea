package dev.staygone.content;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.tika.exception.EncryptedDocumentException;
import org.apache.tika.exception.TikaException;
import org.apache.tika.extractor.EmbeddedDocumentExtractor;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.parser.ParseContext;
import org.xml.sax.ContentHandler;
import org.xml.sax.SAXException;

/**
 * Runs the one parser that a format needs. Tika's auto-detection is not used, since it loads every
 * parser on the class path, and some of those run other programs.
 */
final class Parsers {
  private Parsers() {}

  /** Returns all of a document's text, or throws {@link UnreadableDocument}. */
  static List<Block> blocks(DocumentFormat format, byte[] bytes) {
    BlockWriter out = new BlockWriter();
    XhtmlBlocks text = new XhtmlBlocks(out, format);
    ParseContext context = new ParseContext();
    context.set(EmbeddedDocumentExtractor.class, new NoAttachments());
    try {
      switch (format) {
        case HTML -> HtmlText.parse(bytes, text, context);
        case PDF -> PdfText.parse(bytes, text, context);
        case WORD -> WordText.parseZip(bytes, text, context);
        case OLD_WORD -> WordText.parseCompoundFile(bytes, text, context);
        case RTF -> WordText.parseRtf(bytes, text, context);
        case MARKDOWN -> {
          return MarkdownText.blocks(IOUtils.toString(TextDecoder.reader(bytes)));
        }
        case TEXT -> throw new AssertionError("Plain text needs no parser.");
      }
      return out.blocks();
    } catch (IOException | SAXException | TikaException | RuntimeException e) {
      throw new UnreadableDocument(reasonFor(e));
    }
  }

  private static UnreadableReason reasonFor(Exception failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof UnreadableDocument document) {
        return document.reason();
      }
      if (cause instanceof EncryptedDocumentException
          || cause instanceof org.apache.poi.EncryptedDocumentException
          || cause instanceof org.apache.pdfbox.pdmodel.encryption.InvalidPasswordException) {
        return UnreadableReason.ENCRYPTED;
      }
      // The JDK's error code for jdk.xml.maxElementDepth. Unlike the text, it is not localised.
      if (String.valueOf(cause.getMessage()).contains("JAXP00010006")) {
        return UnreadableReason.TOO_DEEP;
      }
    }
    return UnreadableReason.CORRUPT;
  }

  private static final class NoAttachments implements EmbeddedDocumentExtractor {
    @Override
    public boolean shouldParseEmbedded(Metadata metadata) {
      return false;
    }

    @Override
    public void parseEmbedded(
        InputStream stream, ContentHandler handler, Metadata metadata, boolean outputHtml) {}
  }
}
