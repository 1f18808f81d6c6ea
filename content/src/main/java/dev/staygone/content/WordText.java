package dev.staygone.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.poi.openxml4j.exceptions.InvalidFormatException;
import org.apache.poi.openxml4j.opc.OPCPackage;
import org.apache.poi.openxml4j.util.ZipFileZipEntrySource;
import org.apache.poi.poifs.filesystem.DirectoryNode;
import org.apache.tika.exception.TikaException;
import org.apache.tika.io.TikaInputStream;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.parser.Parser;
import org.apache.tika.parser.microsoft.OfficeParser;
import org.apache.tika.parser.microsoft.OfficeParserConfig;
import org.apache.tika.parser.microsoft.ooxml.OOXMLParser;
import org.apache.tika.parser.microsoft.ooxml.OPCPackageWrapper;
import org.w3c.dom.Element;
import org.xml.sax.SAXException;

/** Reads Word's documents with Tika. They are opened in memory, or Tika would copy them to disk. */
final class WordText {
  private static final Set<String> TEXT_PARTS =
      Names.of("header footer footnotes endnotes comments");

  private WordText() {}

  static void read(ZipParts parts, String main, Element document, ParseJob job)
      throws IOException, SAXException, TikaException {
    Map<String, ZipParts.Relation> relations = parts.relations(main);
    List<String> styles = parts.related(main, "styles");
    WordMarkup markup = new WordMarkup(styles.isEmpty() ? null : parts.xml(styles.get(0)));
    Map<String, byte[]> simplified = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    simplified.put(main, markup.simplify(document));
    for (ZipParts.Relation relation : relations.values()) {
      if (TEXT_PARTS.contains(relation.type()) && parts.has(relation.part())) {
        simplified.put(relation.part(), markup.simplify(parts.xml(relation.part())));
      } else if (relation.type().equals("glossaryDocument")) {
        // It holds a template's building blocks and prompts, which are not on the page.
        simplified.put(relation.part(), "<glossaryDocument/>".getBytes(UTF_8));
      }
    }
    if (markup.droppedText()) {
      job.out().markPartial();
    }
    OPCPackageWrapper container = open(parts, simplified);
    for (Block block :
        new ParseJob(job.ocr()).run(tika -> parse(new OOXMLParser(), container, tika))) {
      Optional<String> inserted = WordMarkup.insertedPart(block);
      if (inserted.isPresent()) {
        String part = ZipParts.target(relations, inserted.get());
        job.out().append(job.nested(nested -> nested.readAttachment(part, parts.bytes(part))));
      } else {
        WordMarkup.write(block, job.out());
      }
    }
    DrawingText.attachObjects(parts, main, document, job);
  }

  static void read(DirectoryNode storage, ParseJob job)
      throws IOException, SAXException, TikaException {
    parse(new OfficeParser(), storage, job);
  }

  private static OPCPackageWrapper open(ZipParts parts, Map<String, byte[]> replaced)
      throws IOException {
    try {
      return new OPCPackageWrapper(
          OPCPackage.open(
              new ZipFileZipEntrySource(parts.zip()) {
                @Override
                public InputStream getInputStream(ZipArchiveEntry entry) throws IOException {
                  byte[] bytes = replaced.get(entry.getName());
                  return bytes == null
                      ? super.getInputStream(entry)
                      : new ByteArrayInputStream(bytes);
                }

                @Override
                public void close() {
                  // The embedded parts are read afterwards.
                }
              }));
    } catch (InvalidFormatException e) {
      throw new IOException(e);
    }
  }

  private static void parse(Parser parser, Object container, ParseJob job)
      throws IOException, SAXException, TikaException {
    // A tracked deletion may be a redaction, so its text is left out.
    OfficeParserConfig config = new OfficeParserConfig();
    config.setIncludeDeletedContent(false);
    config.setIncludeMoveFromContent(false);

    config.setConcatenatePhoneticRuns(false);
    config.setUseSAXDocxExtractor(true);
    ParseContext context = EmbeddedFiles.ignored();
    context.set(OfficeParserConfig.class, config);
    try (TikaInputStream stream = TikaInputStream.get(new byte[0])) {
      stream.setOpenContainer(container);
      parser.parse(stream, XhtmlBlocks.ofOfficeFile(job.out()), new Metadata(), context);
    }
  }
}
