package dev.staygone.content;

import java.io.IOException;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.tika.exception.TikaException;
import org.xml.sax.SAXException;

/**
 * Runs the one parser that a format needs. Tika's auto-detection is not used, since it loads every
 * parser on the class path, and some of those run other programs.
 */
final class Parsers {
  private Parsers() {}

  /** Returns all of a document's text, without OCR, or throws {@link UnreadableDocument}. */
  static List<Block> blocks(DocumentFormat format, byte[] bytes) {
    return blocks(format, bytes, new Ocr(List.of(), () -> {}));
  }

  static List<Block> blocks(DocumentFormat format, byte[] bytes, Ocr ocr) {
    return new ParseJob(ocr).run(job -> read(format, bytes, job));
  }

  static void read(DocumentFormat format, byte[] bytes, ParseJob job)
      throws IOException, SAXException, TikaException {
    switch (format) {
      case TEXT -> job.out().paragraphs(IOUtils.toString(TextDecoder.reader(bytes)));
      case MARKDOWN ->
          job.out()
              .appendDocument(MarkdownText.blocks(IOUtils.toString(TextDecoder.reader(bytes))));
      case HTML -> HtmlText.read(bytes, job.out());
      case PDF -> PdfText.read(bytes, job);
      case ZIP -> OfficeFiles.readZip(bytes, job);
      case COMPOUND_FILE -> OfficeFiles.readCompoundFile(bytes, job);
      case OFFICE_XML -> OfficeFiles.readXml(bytes, job);
      case RTF -> RtfText.read(bytes, job);
      case MIME -> MailText.read(bytes, job);
      case MAILBOX -> MailText.readMailbox(bytes, job);
      case PICTURE -> PictureText.read(bytes, job);
    }
  }
}
