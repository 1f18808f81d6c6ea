package dev.staygone.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.FilenameUtils;
import org.apache.tika.exception.TikaException;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.utils.XMLReaderUtils;
import org.w3c.dom.Element;
import org.xml.sax.ContentHandler;
import org.xml.sax.SAXException;

/** A document that is a zip, opened in memory and checked whole before any part is parsed. */
final class ZipParts implements Closeable {
  /**
   * An Office part's link to another part of the same file.
   *
   * @param type the last word of its URI, such as "worksheet"
   */
  record Relation(String type, String part) {}

  private final ZipFile zip;

  /** By name in lower case, since Office ignores case. */
  private final Map<String, ZipArchiveEntry> entries = new HashMap<>();

  ZipParts(byte[] bytes, UnpackedSize unpacked) throws IOException {
    zip = ZipFile.builder().setByteArray(bytes).get();
    for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
      unpacked.countPart();
      if (entry.getGeneralPurposeBit().usesEncryption()) {
        throw new UnreadableDocument(UnreadableReason.ENCRYPTED);
      }
      try (CheckedInputStream part =
          new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
        unpacked.count(part);
        if (part.getChecksum().getValue() != entry.getCrc()) {
          throw new UnreadableDocument(UnreadableReason.CORRUPT);
        }
      }
      entries.put(entry.getName().toLowerCase(Locale.ROOT), entry);
    }
  }

  ZipFile zip() {
    return zip;
  }

  boolean has(String part) {
    return entries.containsKey(part.toLowerCase(Locale.ROOT));
  }

  /** A part that is referred to and missing makes the document corrupt. */
  InputStream open(String part) throws IOException {
    ZipArchiveEntry entry = entries.get(part.toLowerCase(Locale.ROOT));
    if (entry == null) {
      throw new UnreadableDocument(UnreadableReason.CORRUPT);
    }
    return zip.getInputStream(entry);
  }

  byte[] bytes(String part) throws IOException {
    try (InputStream in = open(part)) {
      return in.readAllBytes();
    }
  }

  Element xml(String part) throws IOException, SAXException, TikaException {
    return Xml.parse(open(part));
  }

  /** For a part that may be too large for a tree. */
  void stream(String part, ContentHandler handler) throws IOException, SAXException, TikaException {
    try (InputStream in = open(part)) {
      XMLReaderUtils.parseSAX(in, handler, new ParseContext());
    }
  }

  /** By ID, without links to what is outside the file. The package's own are those of "". */
  Map<String, Relation> relations(String part) throws IOException, SAXException, TikaException {
    String list = FilenameUtils.getPath(part) + "_rels/" + FilenameUtils.getName(part) + ".rels";
    Map<String, Relation> relations = new LinkedHashMap<>();
    for (Element link : has(list) ? Xml.children(xml(list)) : List.<Element>of()) {
      if (!link.getAttribute("TargetMode").equals("External")) {
        relations.put(
            link.getAttribute("Id"),
            new Relation(
                FilenameUtils.getName(link.getAttribute("Type")),
                resolve(part, link.getAttribute("Target"))));
      }
    }
    return relations;
  }

  /** The parts that a part links to in one way. */
  List<String> related(String part, String type) throws IOException, SAXException, TikaException {
    return relations(part).values().stream()
        .filter(relation -> relation.type().equals(type))
        .map(Relation::part)
        .toList();
  }

  /** The part that one of these relations names, which must exist. */
  static String target(Map<String, Relation> relations, String id) {
    Relation relation = relations.get(id);
    if (relation == null) {
      throw new UnreadableDocument(UnreadableReason.CORRUPT);
    }
    return relation.part();
  }

  /** The name of the part that a relative address in another part means. */
  String resolve(String from, String address) {
    String path =
        address.startsWith("/") ? address.substring(1) : FilenameUtils.getPath(from) + address;
    String name = Objects.toString(FilenameUtils.normalizeNoEndSeparator(path, true), "");
    return has(name) || !name.matches("(?:[^%]|%\\p{XDigit}{2})*+")
        ? name
        : URLDecoder.decode(name.replace("+", "%2B"), UTF_8);
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
