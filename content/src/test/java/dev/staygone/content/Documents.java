package dev.staygone.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.encryption.AccessPermission;
import org.apache.pdfbox.pdmodel.encryption.StandardProtectionPolicy;
import org.apache.pdfbox.pdmodel.font.FontMappers;
import org.apache.pdfbox.pdmodel.font.PDType1Font;
import org.apache.pdfbox.pdmodel.font.Standard14Fonts.FontName;
import org.apache.poi.poifs.crypt.EncryptionInfo;
import org.apache.poi.poifs.crypt.EncryptionMode;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.poi.xwpf.usermodel.XWPFDocument;

/** Builds the documents that the tests read. */
final class Documents {
  interface Edit<T> {
    void apply(T target) throws Exception;
  }

  static {
    FontMappers.set(new BundledFont());
  }

  private Documents() {}

  static byte[] pdf(String... pages) throws Exception {
    return pdf(document -> {}, pages);
  }

  static byte[] pdf(Edit<PDDocument> edit, String... pages) throws Exception {
    try (PDDocument document = new PDDocument()) {
      for (String text : pages) {
        PDPage page = new PDPage();
        document.addPage(page);
        try (PDPageContentStream content = new PDPageContentStream(document, page)) {
          content.beginText();
          content.setFont(new PDType1Font(FontName.HELVETICA), 12);
          content.newLineAtOffset(50, 700);
          content.showText(text);
          content.endText();
        }
      }
      edit.apply(document);
      return written(document::save);
    }
  }

  static byte[] pdfWithPassword(String password, String text) throws Exception {
    return pdf(
        document ->
            document.protect(
                new StandardProtectionPolicy("owner", password, new AccessPermission())),
        text);
  }

  static byte[] docx(Edit<XWPFDocument> edit) throws Exception {
    try (XWPFDocument document = new XWPFDocument()) {
      edit.apply(document);
      return written(document::write);
    }
  }

  static byte[] docxWithBody(String xml) throws Exception {
    String whole =
        "<w:document xmlns:w='http://schemas.openxmlformats.org/wordprocessingml/2006/main'>"
            + ("<w:body>" + xml + "</w:body></w:document>");
    return docxWithParts(
        zip -> {
          zip.putNextEntry(new ZipEntry("word/document.xml"));
          zip.write(whole.getBytes(UTF_8));
        });
  }

  /** Everything of a Word document but its main part, and whatever the edit adds. */
  static byte[] docxWithParts(Edit<ZipOutputStream> edit) throws Exception {
    ZipInputStream empty = new ZipInputStream(new ByteArrayInputStream(docx(document -> {})));
    return zip(
        zip -> {
          for (ZipEntry part = empty.getNextEntry(); part != null; part = empty.getNextEntry()) {
            if (!part.getName().equals("word/document.xml")) {
              zip.putNextEntry(new ZipEntry(part.getName()));
              empty.transferTo(zip);
            }
          }
          edit.apply(zip);
        });
  }

  static byte[] zip(Edit<ZipOutputStream> edit) throws Exception {
    return written(
        out -> {
          try (ZipOutputStream zip = new ZipOutputStream(out)) {
            zip.setLevel(1);
            edit.apply(zip);
          }
        });
  }

  static byte[] encrypted(byte[] docx) throws Exception {
    try (POIFSFileSystem container = new POIFSFileSystem()) {
      var encryptor = new EncryptionInfo(EncryptionMode.standard).getEncryptor();
      encryptor.confirmPassword("password");
      try (OutputStream out = encryptor.getDataStream(container)) {
        out.write(docx);
      }
      return written(container::writeFilesystem);
    }
  }

  /** POI cannot create a .doc, so this lays out the least that Word 6 needs: one run of text. */
  static byte[] doc(String text) throws Exception {
    byte[] characters = (text + "\r").getBytes("windows-1252");
    int start = 1024;
    int end = start + characters.length;
    ByteBuffer file = ByteBuffer.allocate(4096).order(ByteOrder.LITTLE_ENDIAN);
    file.putShort(0, (short) 0xA5DC).putShort(2, (short) 101).putInt(0x18, start).putInt(0x1C, end);
    file.put(start, characters);
    // Empty tables of sections, character runs, paragraphs and fonts.
    for (int table : new int[] {0x88, 0xB8, 0xC0, 0xD0}) {
      file.putInt(table, 3000).putInt(table + 4, 4);
    }
    try (POIFSFileSystem container = new POIFSFileSystem()) {
      container.createDocument(new ByteArrayInputStream(file.array()), "WordDocument");
      return written(container::writeFilesystem);
    }
  }

  static byte[] written(Edit<OutputStream> writer) throws Exception {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    writer.apply(out);
    return out.toByteArray();
  }
}
