package dev.staygone.content;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.common.PDStream;
import org.apache.pdfbox.pdmodel.font.FontMappers;
import org.apache.pdfbox.pdmodel.interactive.form.PDAcroForm;
import org.apache.tika.exception.TikaException;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.parser.pdf.PDFParser;
import org.apache.tika.parser.pdf.PDFParserConfig;
import org.xml.sax.Attributes;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * Reads a PDF's text with Tika, and adds to each page its form fields, comments or scanned text.
 */
final class PdfText {
  static {
    FontMappers.set(new BundledFont());
  }

  private PdfText() {}

  static void read(byte[] bytes, ParseJob job) throws IOException, SAXException, TikaException {
    refuseCutShort(bytes);
    try (PDDocument document = Loader.loadPDF(bytes)) {
      // PDFBox would return what it can of a damaged page, and silently drop the rest.
      for (PDPage page : document.getPages()) {
        for (Iterator<PDStream> streams = page.getContentStreams(); streams.hasNext(); ) {
          inflate(streams.next(), job.unpacked());
        }
      }
      EmbeddedFiles files = EmbeddedFiles.of(job);
      Pages pages = new Pages();
      parser(document)
          .parse(new ByteArrayInputStream(bytes), pages, new Metadata(), files.context());
      write(document, pages.texts(), job);
      files.attachTo(job);
    }
  }

  private static PDFParser parser(PDDocument document) {
    PDFParser parser = new PDFParser();
    PDFParserConfig config = parser.getPDFParserConfig();
    config.setOcrStrategy(PDFParserConfig.OCR_STRATEGY.NO_OCR);
    config.setCatchIntermediateIOExceptions(false);
    config.setThrowOnEncryptedPayload(true);
    config.setExtractIncrementalUpdateInfo(false);
    config.setMaxMainMemoryBytes(-1);
    config.setDetectAngles(true);
    config.setSuppressDuplicateOverlappingText(true);
    config.setExtractBookmarksText(false);
    config.setExtractAnnotationText(false);
    // A form that is only XML has no fields on its pages.
    PDAcroForm form = document.getDocumentCatalog().getAcroForm(null);
    config.setExtractAcroFormContent(form != null && form.xfaIsDynamic());
    return parser;
  }

  private static void write(PDDocument document, List<String> layer, ParseJob job)
      throws IOException {
    List<String> texts = new ArrayList<>(layer);
    List<Integer> unread = new ArrayList<>();
    for (int i = 0; i < Math.min(texts.size(), document.getNumberOfPages()); i++) {
      // A page number is often stamped on a scan.
      if (texts.get(i).codePoints().noneMatch(Character::isLetter)) {
        job.out().markPartial();
        Optional<String> scanned = PictureText.readPage(document, i, job.ocr());
        if (scanned.isPresent() && !scanned.get().isBlank()) {
          texts.set(i, scanned.get());
        } else if (scanned.isEmpty() && PictureText.hasPicture(document.getPage(i))) {
          unread.add(i + 1);
        }
      }
    }
    String[] mended = LineEndHyphens.mend(String.join("\f", texts)).split("\f", -1);
    for (int i = 0; i < mended.length; i++) {
      job.out().page(Math.min(i + 1, document.getNumberOfPages()));
      job.out().paragraphs(mended[i]);
      if (i < document.getNumberOfPages()) {
        PdfAnnotations.read(document.getPage(i), job.out());
      }
    }
    PictureText.noteUnread(unread, job.out());
  }

  /** Collects the text of each page, with a blank line between paragraphs. */
  private static final class Pages extends DefaultHandler {
    private final List<StringBuilder> pages = new ArrayList<>();
    private int length;

    List<String> texts() {
      return pages.stream().map(page -> page.toString().replace('\f', '\n')).toList();
    }

    @Override
    public void startElement(String uri, String name, String qualified, Attributes attributes) {
      if ("page".equals(attributes.getValue("class"))) {
        pages.add(new StringBuilder());
      } else {
        append("\n\n");
      }
    }

    @Override
    public void characters(char[] characters, int start, int count) {
      append(new String(characters, start, count));
    }

    @Override
    public void ignorableWhitespace(char[] characters, int start, int count) {
      characters(characters, start, count);
    }

    private void append(String text) {
      length += text.length();
      if (length > DocumentLimits.TEXT) {
        throw new UnreadableDocument(UnreadableReason.TOO_MUCH_TEXT);
      }
      if (!pages.isEmpty()) {
        pages.get(pages.size() - 1).append(text);
      }
    }
  }

  private static void refuseCutShort(byte[] bytes) {
    int end = bytes.length;
    while (end > 0 && bytes[end - 1] == 0) {
      end--;
    }
    int tail = Math.min(end, 2048);
    if (!new String(bytes, end - tail, tail, ISO_8859_1).contains("%%EOF")) {
      throw new UnreadableDocument(UnreadableReason.CORRUPT);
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
