package dev.staygone.content;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.poi.openxml4j.exceptions.InvalidFormatException;
import org.apache.poi.openxml4j.opc.OPCPackage;
import org.apache.poi.openxml4j.util.ZipFileZipEntrySource;
import org.apache.poi.poifs.crypt.Decryptor;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.tika.detect.microsoft.ooxml.OPCPackageDetector;
import org.apache.tika.exception.TikaException;
import org.apache.tika.io.TikaInputStream;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.mime.MediaType;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.parser.Parser;
import org.apache.tika.parser.microsoft.OfficeParser;
import org.apache.tika.parser.microsoft.OfficeParserConfig;
import org.apache.tika.parser.microsoft.ooxml.OOXMLParser;
import org.apache.tika.parser.microsoft.ooxml.OPCPackageWrapper;
import org.apache.tika.parser.microsoft.rtf.RTFParser;
import org.apache.tika.utils.XMLReaderUtils;
import org.xml.sax.ContentHandler;
import org.xml.sax.SAXException;

/**
 * Extracts text from Word and RTF. Containers are opened in memory, or Tika would copy them to
 * disk.
 */
final class WordText {
  private static final Pattern TEXT_PART =
      Pattern.compile("word/(document|header|footer|footnotes|endnotes|comments)\\d*\\.xml");

  private WordText() {}

  static void parseZip(byte[] bytes, ContentHandler text, ParseContext context)
      throws IOException, SAXException, TikaException {
    try (ZipFile zip = ZipFile.builder().setByteArray(bytes).get()) {
      if (zip.getEntry("[Content_Types].xml") == null) {
        throw new UnreadableDocument(UnreadableReason.UNSUPPORTED);
      }
      refuseBomb(zip);
      OPCPackage document = OPCPackage.open(new ZipFileZipEntrySource(zip));
      MediaType type = OPCPackageDetector.detectOfficeOpenXML(document);
      if (type == null || !type.getSubtype().contains("word")) {
        throw new UnreadableDocument(UnreadableReason.UNSUPPORTED);
      }
      refuseBrokenXml(zip, context);
      parse(new OOXMLParser(), new OPCPackageWrapper(document), text, context);
    } catch (InvalidFormatException e) {
      throw new UnreadableDocument(UnreadableReason.CORRUPT);
    }
  }

  static void parseCompoundFile(byte[] bytes, ContentHandler text, ParseContext context)
      throws IOException, SAXException, TikaException {
    try (POIFSFileSystem document = new POIFSFileSystem(new ByteArrayInputStream(bytes))) {
      if (document.getRoot().hasEntryCaseInsensitive(Decryptor.DEFAULT_POIFS_ENTRY)) {
        throw new UnreadableDocument(UnreadableReason.ENCRYPTED);
      }
      if (!document.getRoot().hasEntryCaseInsensitive("WordDocument")) {
        throw new UnreadableDocument(UnreadableReason.UNSUPPORTED);
      }
      parse(new OfficeParser(), document, text, context);
    }
  }

  static void parseRtf(byte[] bytes, ContentHandler text, ParseContext context)
      throws IOException, SAXException, TikaException {
    // The parser does not report a truncated file.
    int last = bytes.length - 1;
    while (last > 0 && bytes[last] >= 0 && bytes[last] <= ' ') {
      last--;
    }
    if (bytes[last] != '}') {
      throw new UnreadableDocument(UnreadableReason.CORRUPT);
    }
    new RTFParser().parse(new ByteArrayInputStream(bytes), text, new Metadata(), context);
  }

  private static void parse(
      Parser parser, Object container, ContentHandler text, ParseContext context)
      throws IOException, SAXException, TikaException {
    // A tracked deletion may be a redaction, so its text is left out.
    OfficeParserConfig config = new OfficeParserConfig();
    config.setIncludeDeletedContent(false);
    config.setIncludeMoveFromContent(false);
    context.set(OfficeParserConfig.class, config);
    try (TikaInputStream stream = TikaInputStream.get(new byte[0])) {
      stream.setOpenContainer(container);
      parser.parse(stream, text, new Metadata(), context);
    }
  }

  /** Tika would return the text before an XML error, and silently drop the rest. */
  private static void refuseBrokenXml(ZipFile zip, ParseContext context)
      throws IOException, SAXException, TikaException {
    for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
      if (TEXT_PART.matcher(entry.getName()).matches()) {
        try (InputStream part = zip.getInputStream(entry)) {
          XMLReaderUtils.parseSAX(
              part, new XhtmlBlocks(new BlockWriter(), DocumentFormat.WORD), context);
        }
      }
    }
  }

  private static void refuseBomb(ZipFile zip) throws IOException {
    List<ZipArchiveEntry> entries = Collections.list(zip.getEntries());
    if (entries.size() > DocumentLimits.PARTS) {
      throw new UnreadableDocument(UnreadableReason.TOO_MANY_PARTS);
    }
    UnpackedSize unpacked = new UnpackedSize();
    for (ZipArchiveEntry entry : entries) {
      try (InputStream part = zip.getInputStream(entry)) {
        unpacked.count(part);
      }
    }
  }
}
