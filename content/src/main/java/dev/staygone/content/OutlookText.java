package dev.staygone.content;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.poi.hsmf.MAPIMessage;
import org.apache.poi.hsmf.datatypes.AttachmentChunks;
import org.apache.poi.hsmf.datatypes.Chunks;
import org.apache.poi.hsmf.datatypes.MAPIProperty;
import org.apache.poi.hsmf.datatypes.StringChunk;
import org.apache.poi.hsmf.exceptions.ChunkNotFoundException;
import org.apache.poi.poifs.filesystem.DirectoryNode;
import org.apache.tika.exception.TikaException;
import org.jspecify.annotations.Nullable;
import org.xml.sax.SAXException;

/** Reads an Outlook message, {@code .msg}, with its attachments. */
final class OutlookText {
  private OutlookText() {}

  static void read(DirectoryNode storage, ParseJob job)
      throws IOException, SAXException, TikaException {
    // Closing the message would close the file that it may be attached to.
    MAPIMessage message = new MAPIMessage(storage);
    message.setReturnNullOnMissingChunk(true);
    if (message.has7BitEncodingStrings()) {
      message.guess7BitEncoding();
    }
    job.out().markPartial();
    Chunks main = message.getMainChunks();
    String kind = text(main.getMessageClass());
    if (kind.equalsIgnoreCase("IPM.Note.SMIME")) {
      throw new UnreadableDocument(UnreadableReason.ENCRYPTED);
    }
    try {
      job.out().title(text(main.getSubjectChunk()));
      Calendar sent = message.getMessageDate();
      Map<String, String> headers =
          Map.of(
              "From",
              text(main.getDisplayFromChunk()) + " " + address(main),
              "To",
              text(main.getDisplayToChunk()),
              "Cc",
              text(main.getDisplayCCChunk()),
              "Date",
              sent == null ? "" : sent.toInstant().toString());
      MailText.writeEnvelope(name -> headers.getOrDefault(name, ""), job.out());
      readBody(message, job);
    } catch (ChunkNotFoundException e) {
      throw new IOException(e);
    }
    for (AttachmentChunks attachment : message.getAttachmentFiles()) {
      attach(attachment, kind.endsWith(".MultipartSigned"), job);
    }
  }

  /** Outlook itself derives the plain body from the others. */
  private static void readBody(MAPIMessage message, ParseJob job)
      throws IOException, SAXException, TikaException, ChunkNotFoundException {
    String plain = Objects.toString(message.getTextBody(), "");
    if (!plain.isBlank()) {
      job.out().paragraphs(plain);
    } else if (message.getHtmlBody() != null) {
      HtmlText.read(message.getHtmlBody(), job.out());
    } else if (message.getRtfBody() != null) {
      RtfText.read(message.getRtfBody().getBytes(ISO_8859_1), job);
    }
  }

  private static void attach(AttachmentChunks attachment, boolean signed, ParseJob job) {
    String longName = text(attachment.getAttachLongFileName());
    String name = longName.isEmpty() ? text(attachment.getAttachFileName()) : longName;
    if (attachment.getAttachmentDirectory() != null) {
      DirectoryNode inner = attachment.getAttachmentDirectory().getDirectory();
      job.attach("", nested -> OfficeFiles.readStorage(inner, nested));
    } else if (attachment.getAttachData() != null) {
      byte[] bytes = attachment.getAttachData().getValue();
      boolean logo =
          attachment.getAttachContentId() != null && name.matches("(?i)image\\d+\\.\\w+");
      if (signed) {
        // A signed mail is kept whole, as one attachment.
        job.attach("", nested -> MailText.read(bytes, nested));
      } else if (!logo) {
        job.attach(name, bytes);
      }
    }
  }

  /** Within Exchange, the address is a path in its directory. */
  private static String address(Chunks main) {
    return main.getAll().getOrDefault(MAPIProperty.SENDER_EMAIL_ADDRESS, List.of()).stream()
        .map(chunk -> chunk instanceof StringChunk string ? text(string) : "")
        .filter(address -> address.contains("@"))
        .findFirst()
        .orElse("");
  }

  private static String text(@Nullable StringChunk chunk) {
    return chunk == null ? "" : chunk.getValue();
  }
}
