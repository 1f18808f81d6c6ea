package dev.staygone.content;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import java.util.List;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.common.PDStream;
import org.apache.pdfbox.pdmodel.font.FontMappers;
import org.apache.tika.exception.TikaException;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.parser.pdf.PDFParser;
import org.apache.tika.parser.pdf.PDFParserConfig;
import org.xml.sax.ContentHandler;
import org.xml.sax.SAXException;

/** Reads a PDF's text layer. */
final class PdfText {
  static {
    FontMappers.set(new BundledFont());
  }

  private PdfText() {}

  static void parse(byte[] bytes, ContentHandler text, ParseContext context)
      throws IOException, SAXException, TikaException {
    refuseDamage(bytes);
    PDFParser parser = new PDFParser();
    PDFParserConfig config = parser.getPDFParserConfig();
    config.setOcrStrategy(PDFParserConfig.OCR_STRATEGY.NO_OCR);
    config.setCatchIntermediateIOExceptions(false);
    config.setThrowOnEncryptedPayload(true);
    config.setExtractIncrementalUpdateInfo(false);
    config.setMaxMainMemoryBytes(-1);
    parser.parse(new ByteArrayInputStream(bytes), text, new Metadata(), context);
  }

  /** PDFBox would return what it can of a damaged file, and silently drop the rest. */
  private static void refuseDamage(byte[] bytes) throws IOException {
    int end = bytes.length;
    while (end > 0 && bytes[end - 1] == 0) {
      end--;
    }
    int tail = Math.min(end, 2048);
    if (!new String(bytes, end - tail, tail, ISO_8859_1).contains("%%EOF")) {
      throw new UnreadableDocument(UnreadableReason.CORRUPT);
    }
    UnpackedSize unpacked = new UnpackedSize();
    try (PDDocument document = Loader.loadPDF(bytes)) {
      for (PDPage page : document.getPages()) {
        for (Iterator<PDStream> streams = page.getContentStreams(); streams.hasNext(); ) {
          inflate(streams.next(), unpacked);
        }
      }
    }
  }

  private static void inflate(PDStream stream, UnpackedSize unpacked) throws IOException {
    if (!stream.getFilters().equals(List.of(COSName.FLATE_DECODE))) {
      return;
    }
    // Skips the zlib header and checksum, which some PDF writers get wrong in readable files.
    Inflater inflater = new Inflater(true);
    try (InputStream raw = stream.getCOSObject().createRawInputStream()) {
      raw.readNBytes(2);
      unpacked.count(new InflaterInputStream(raw, inflater));
    } catch (EOFException e) {
      // Some PDF writers never end the stream, though all of its text is there.
    } finally {
      inflater.end();
    }
  }
}
