package dev.staygone.content;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.FilenameUtils;
import org.apache.poi.poifs.crypt.Decryptor;
import org.apache.poi.poifs.filesystem.DirectoryNode;
import org.apache.poi.poifs.filesystem.Entry;
import org.apache.poi.poifs.filesystem.Ole10Native;
import org.apache.poi.poifs.filesystem.Ole10NativeException;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.tika.exception.TikaException;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.parser.microsoft.xml.WordMLParser;
import org.w3c.dom.Element;
import org.xml.sax.SAXException;

/** Finds out which kind of document a container holds, by its parts. */
final class OfficeFiles {
  private OfficeFiles() {}

  static void readZip(byte[] bytes, ParseJob job) throws IOException, SAXException, TikaException {
    try (ZipParts parts = new ZipParts(bytes, job.unpacked())) {
      List<String> main = parts.related("", "officeDocument");
      if (!main.isEmpty()) {
        readOfficeOpenXml(parts, main.get(0), job);
      } else if (parts.has(EpubText.CONTAINER)) {
        job.out().markPartial();
        EpubText.read(parts, job.out());
      } else if (parts.has("content.xml")) {
        OpenDocumentText.read(parts, job);
      } else {
        throw new UnreadableDocument(UnreadableReason.UNSUPPORTED);
      }
    }
  }

  private static void readOfficeOpenXml(ZipParts parts, String main, ParseJob job)
      throws IOException, SAXException, TikaException {
    if (main.endsWith(".bin")) {
      throw new UnreadableDocument(UnreadableReason.UNSUPPORTED);
    }
    Element root = parts.xml(main);
    if (!Xml.is(root, "document")) {
      job.out().markPartial();
    }
    switch (root.getLocalName()) {
      case "document" -> WordText.read(parts, main, root, job);
      case "workbook" -> XlsxText.read(parts, main, root, job);
      case "presentation" -> PptxText.read(parts, main, root, job);
      default -> throw new UnreadableDocument(UnreadableReason.UNSUPPORTED);
    }
  }

  static void readXml(byte[] bytes, ParseJob job) throws IOException, SAXException, TikaException {
    job.out().markPartial();
    Element root = Xml.parse(new ByteArrayInputStream(bytes));
    if (Xml.is(root, "document")) {
      OpenDocumentText.readFlat(root, job);
    } else if (Xml.is(root, "Workbook")) {
      XmlSpreadsheetText.read(root, job.out());
    } else {
      new WordMLParser()
          .parse(
              new ByteArrayInputStream(bytes),
              XhtmlBlocks.ofOfficeFile(job.out()),
              new Metadata(),
              EmbeddedFiles.ignored());
    }
  }

  static void readCompoundFile(byte[] bytes, ParseJob job)
      throws IOException, SAXException, TikaException {
    try (POIFSFileSystem file = new POIFSFileSystem(new ByteArrayInputStream(bytes))) {
      readStorage(file.getRoot(), job);
    }
  }

  /** Reads a whole compound file, or an object that is embedded in one. */
  static void readStorage(DirectoryNode storage, ParseJob job)
      throws IOException, SAXException, TikaException {
    if (storage.hasEntryCaseInsensitive(Decryptor.DEFAULT_POIFS_ENTRY)) {
      throw new UnreadableDocument(UnreadableReason.ENCRYPTED);
    } else if (storage.hasEntryCaseInsensitive("WordDocument")) {
      WordText.read(storage, job);
      attachObjects(storage, job);
    } else if (storage.hasEntryCaseInsensitive("Workbook")) {
      job.out().markPartial();
      XlsText.read(storage, job.out());
      attachObjects(storage, job);
    } else if (storage.hasEntryCaseInsensitive("PowerPoint Document")) {
      PptText.read(storage, job);
    } else if (storage.getEntryNames().stream().anyMatch(name -> name.startsWith("__substg1.0_"))) {
      OutlookText.read(storage, job);
    } else {
      readWrapped(storage, job);
    }
  }

  /** An object may only wrap another file. */
  private static void readWrapped(DirectoryNode storage, ParseJob job)
      throws IOException, SAXException, TikaException {
    if (storage.hasEntryCaseInsensitive(Ole10Native.OLE10_NATIVE)) {
      try {
        Ole10Native file = Ole10Native.createFromEmbeddedOleObject(storage);
        String name = FilenameUtils.getName(Objects.toString(file.getLabel(), ""));
        job.attach(name, file.getDataBuffer());
        return;
      } catch (Ole10NativeException e) {
        throw new IOException(e);
      }
    }
    for (String stream : List.of("Package", "CONTENTS")) {
      if (storage.hasEntryCaseInsensitive(stream)) {
        try (InputStream in = storage.createDocumentInputStream(stream)) {
          job.readAttachment("", job.unpacked().read(in));
          return;
        }
      }
    }
    // A formula or a button is no attachment, so it needs no note.
    if (!storage.hasEntry("Equation Native") && !storage.hasEntry("\u0003OCXNAME")) {
      throw new UnreadableDocument(UnreadableReason.UNSUPPORTED);
    }
  }

  /** Word keeps its objects in one pool, and Excel each under a name of its own. */
  private static void attachObjects(DirectoryNode storage, ParseJob job) {
    for (Entry entry : storage) {
      if (entry instanceof DirectoryNode inner) {
        if (inner.getName().equals("ObjectPool")) {
          attachObjects(inner, job);
        } else if (inner.getName().matches("_\\d+|MBD\\p{XDigit}+")) {
          job.attach("", nested -> readStorage(inner, nested));
        }
      }
    }
  }
}
