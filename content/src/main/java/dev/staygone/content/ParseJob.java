package dev.staygone.content;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.staygone.kit.internal.files.SecretContent;
import dev.staygone.kit.internal.files.SecretNames;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.james.mime4j.io.MaxNestingDepthLimitException;
import org.apache.james.mime4j.io.MaxPartCountLimitException;
import org.apache.tika.exception.TikaException;
import org.xml.sax.SAXException;

/** The reading of one document or attachment. Attachments share their document's limits. */
final class ParseJob {
  /** Reads something into a job of its own. */
  interface Step {
    void read(ParseJob job) throws IOException, SAXException, TikaException;
  }

  /** These refuse one attachment. Any other reason refuses the whole document. */
  private static final Set<UnreadableReason> LOCAL =
      EnumSet.of(
          UnreadableReason.UNSUPPORTED,
          UnreadableReason.CORRUPT,
          UnreadableReason.ENCRYPTED,
          UnreadableReason.SECRET,
          UnreadableReason.TOO_MANY_PIXELS);

  /** A certificate or key under any name. A signed letter starts much the same. */
  private static final Pattern PEM_START = Pattern.compile("\\s*-----BEGIN (?!PGP SIGNED)");

  private final BlockWriter out = new BlockWriter();
  private final UnpackedSize unpacked;
  private final Ocr ocr;
  private final int depth;

  ParseJob(Ocr ocr) {
    this(new UnpackedSize(), ocr, 0);
  }

  private ParseJob(UnpackedSize unpacked, Ocr ocr, int depth) {
    this.unpacked = unpacked;
    this.ocr = ocr;
    this.depth = depth;
  }

  BlockWriter out() {
    return out;
  }

  UnpackedSize unpacked() {
    return unpacked;
  }

  Ocr ocr() {
    return ocr;
  }

  /** Returns all that the step read, or throws {@link UnreadableDocument}. */
  List<Block> run(Step step) {
    try {
      step.read(this);
      return out.blocks();
    } catch (IOException | SAXException | TikaException | RuntimeException e) {
      throw new UnreadableDocument(reasonFor(e));
    }
  }

  /** Runs a step for a part of this document, and leaves it to the caller to use its text. */
  List<Block> nested(Step step) {
    if (depth == DocumentLimits.ATTACHMENT_DEPTH) {
      throw new UnreadableDocument(UnreadableReason.TOO_DEEP);
    }
    return new ParseJob(unpacked, ocr, depth + 1).run(step);
  }

  void attach(String name, byte[] bytes) {
    unpacked.countPart();
    attach(name, job -> job.readAttachment(name, bytes));
  }

  /**
   * Adds an attachment under its name, or else its title. If it cannot be read, the text says so,
   * and the rest of the document stays searchable.
   */
  void attach(String name, Step step) {

    try {
      out.appendSection(name, nested(step));
    } catch (UnreadableDocument e) {
      if (!LOCAL.contains(e.reason())) {
        throw e;
      }
      String what = name.isBlank() ? "A part" : "Attachment " + name;
      out.page(0);
      out.section("");
      out.markPartial();
      out.paragraph("[" + what + " was not read. " + e.reason().message() + "]");
    }
  }

  void readAttachment(String name, byte[] bytes) throws IOException, SAXException, TikaException {
    if (SecretNames.matches(name)
        || SecretContent.find(name, bytes).isPresent()
        || PEM_START
            .matcher(new String(bytes, 0, Math.min(bytes.length, 64), ISO_8859_1))
            .lookingAt()) {
      throw new UnreadableDocument(UnreadableReason.SECRET);
    }
    DocumentFormat format = DocumentFormat.of(name, bytes);
    boolean markdown =
        format == DocumentFormat.TEXT && Names.extension(name).matches("md|markdown");
    Parsers.read(markdown ? DocumentFormat.MARKDOWN : format, bytes, this);
  }

  private static UnreadableReason reasonFor(Exception failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof UnreadableDocument document) {
        return document.reason();
      }
      if (cause instanceof org.apache.tika.exception.EncryptedDocumentException
          || cause instanceof org.apache.poi.EncryptedDocumentException
          || cause instanceof org.apache.pdfbox.pdmodel.encryption.InvalidPasswordException) {
        return UnreadableReason.ENCRYPTED;
      }
      if (cause instanceof MaxPartCountLimitException) {
        return UnreadableReason.TOO_MANY_PARTS;
      }
      if (cause instanceof MaxNestingDepthLimitException) {
        return UnreadableReason.TOO_DEEP;
      }
      if (cause instanceof org.apache.poi.OldFileFormatException) {
        return UnreadableReason.UNSUPPORTED;
      }
      // The JDK's error code for jdk.xml.maxElementDepth. Unlike the text, it is not localised.
      if (String.valueOf(cause.getMessage()).contains("JAXP00010006")) {
        return UnreadableReason.TOO_DEEP;
      }
    }
    return UnreadableReason.CORRUPT;
  }
}
