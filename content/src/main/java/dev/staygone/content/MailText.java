package dev.staygone.content;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.james.mime4j.codec.DecodeMonitor;
import org.apache.james.mime4j.codec.DecoderUtil;
import org.apache.james.mime4j.dom.Entity;
import org.apache.james.mime4j.dom.Message;
import org.apache.james.mime4j.dom.Multipart;
import org.apache.james.mime4j.dom.SingleBody;
import org.apache.james.mime4j.dom.field.ContentTypeField;
import org.apache.james.mime4j.message.DefaultMessageBuilder;
import org.apache.james.mime4j.stream.Event;
import org.apache.james.mime4j.stream.Field;
import org.apache.james.mime4j.stream.MimeConfig;
import org.apache.james.mime4j.util.CharsetUtil;
import org.apache.tika.exception.TikaException;
import org.xml.sax.SAXException;

/** Reads a mail with its attachments, a mailbox, or a web archive, all of which are MIME. */
final class MailText {
  /** Starts a message in a mailbox. A body's line may start with "From" too, but has no time. */
  private static final Pattern SEPARATOR =
      Pattern.compile(
          "(?md)(?:\\AFrom [^\\n]*+|^From (?:\\S++ [^\\n]{0,40}\\d:\\d\\d[^\\n]*+|\\r?))\\n(?=[!-9;-~]++:)");

  private static final Pattern ESCAPED_FROM = Pattern.compile("(?md)^>(>*+From )");
  private static final Pattern SIGNATURE =
      Pattern.compile("application/(x-)?(pkcs7|pgp)-signature");

  private final ParseJob job;
  private final List<Entity> attachments = new ArrayList<>();

  private MailText(ParseJob job) {
    this.job = job;
  }

  static void read(byte[] bytes, ParseJob job) throws IOException, SAXException, TikaException {
    DefaultMessageBuilder builder = new DefaultMessageBuilder();
    builder.setMimeEntityConfig(
        MimeConfig.copy(MimeConfig.PERMISSIVE)
            .setMaxPartCount(DocumentLimits.PARTS)
            .setMaxNestingDepth(DocumentLimits.DEPTH)
            .build());
    builder.setDecodeMonitor(new RefuseCutShort());

    InputStream in = BOMInputStream.builder().setByteArray(bytes).get();
    new MailText(job).read(builder.parseMessage(in));
  }

  /** A mailbox of one message is that message. Otherwise each is a section under its subject. */
  static void readMailbox(byte[] bytes, ParseJob job)
      throws IOException, SAXException, TikaException {
    List<byte[]> messages =
        SEPARATOR
            .splitAsStream(new String(bytes, ISO_8859_1))
            .filter(message -> !message.isBlank())
            .map(message -> ESCAPED_FROM.matcher(message).replaceAll("$1").getBytes(ISO_8859_1))
            .toList();
    if (messages.size() == 1) {
      read(messages.get(0), job);
    } else {
      messages.forEach(message -> job.attach("", nested -> read(message, nested)));
    }
  }

  /** Writes who wrote to whom, and when. Blind copies stay out. */
  static void writeEnvelope(UnaryOperator<String> header, BlockWriter out) {
    for (String name : List.of("From", "To", "Cc", "Date")) {
      String value = header.apply(name);
      out.text(value.isBlank() ? "" : name + ": " + value + "\n");
    }
    out.endParagraph();
  }

  private void read(Message message) throws IOException, SAXException, TikaException {
    job.out().markPartial();
    String subject = header(message, "Subject");
    // A web archive's headers are about the program that saved it.
    if (!header(message, "To").isEmpty() || !header(message, "From").matches("|[<\"]*Saved by.*")) {
      job.out().title(subject);
      writeEnvelope(name -> header(message, name), job.out());
    }
    readEntity(message, job.out());
    job.out().title(subject);
    for (Entity attachment : attachments) {
      attach(attachment);
    }
  }

  private void readEntity(Entity entity, BlockWriter out)
      throws IOException, SAXException, TikaException {
    job.unpacked().countPart();
    String type = entity.getMimeType();
    if (type.equals("multipart/encrypted") || type.endsWith("pkcs7-mime")) {
      throw new UnreadableDocument(
          header(entity, "Content-Type").contains("signed-data")
              ? UnreadableReason.UNSUPPORTED
              : UnreadableReason.ENCRYPTED);
    } else if (entity.getBody() instanceof Multipart multipart) {
      if (type.equals("multipart/alternative")) {
        readBestAlternative(multipart.getBodyParts(), out);
      } else {
        List<Entity> parts = multipart.getBodyParts();
        for (int i = 0; i < parts.size(); i++) {
          if (i == 0 || !type.equals("multipart/related") || !isResource(parts.get(i))) {
            readEntity(parts.get(i), out);
          }
        }
      }
    } else if (header(entity, "Content-Type").regionMatches(true, 0, "multipart/", 0, 10)) {
      // It names no boundary, so its parts cannot be told apart.
      throw new UnreadableDocument(UnreadableReason.CORRUPT);
    } else if (isBody(entity)) {
      readBody(entity, out);
    } else if (!SIGNATURE.matcher(type).matches() && !isInlinePicture(entity)) {
      attachments.add(entity);
    }
  }

  /** The last is the richest. The plain one often says only where to find the others. */
  private void readBestAlternative(List<Entity> alternatives, BlockWriter out)
      throws IOException, SAXException, TikaException {
    List<Block> best = List.of();
    for (int i = alternatives.size() - 1; i >= 0; i--) {
      Entity entity = alternatives.get(i);
      if (!fileName(entity).isEmpty() && !isBody(entity)) {
        attachments.add(entity);
      } else if (best.isEmpty() && (entity.isMultipart() || isBody(entity))) {
        BlockWriter text = new BlockWriter();
        readEntity(entity, text);
        best = text.blocks().stream().filter(block -> block.kind() != Block.Kind.TITLE).toList();
      }
    }
    out.append(best);
  }

  private void readBody(Entity entity, BlockWriter out)
      throws IOException, SAXException, TikaException {
    byte[] bytes = bytes(entity);
    String text = decode(entity, bytes);
    if (text.stripLeading().startsWith("-----BEGIN PGP MESSAGE-----")) {
      throw new UnreadableDocument(UnreadableReason.ENCRYPTED);
    } else if (entity.getMimeType().equals("text/plain")) {
      // With "delsp", a space before a line's end marks a break within a word.
      boolean broken = parameter(entity, "delsp").equalsIgnoreCase("yes");
      out.paragraphs(broken ? text.replaceAll(" \\r?\\n", "") : text);
    } else {
      HtmlText.read(text, out);
      out.endParagraph();
    }
  }

  private void attach(Entity entity) throws IOException {
    if (entity.getBody() instanceof Message attached) {
      job.attach("", nested -> new MailText(nested).read(attached));
      return;
    }
    String name = fileName(entity);
    byte[] bytes = bytes(entity);
    if (entity.getMimeType().startsWith("text/")
        && !parameter(entity, "charset").isEmpty()
        && DocumentFormat.isPlainText(name, bytes)) {
      job.attach(
          name, nested -> nested.readAttachment(name, decode(entity, bytes).getBytes(UTF_8)));
    } else {
      job.attach(name, bytes);
    }
  }

  private static boolean isBody(Entity entity) {
    return entity.getMimeType().matches("text/(plain|html)|application/xhtml\\+xml")
        && !"attachment".equals(entity.getDispositionType())
        && fileName(entity).isEmpty();
  }

  /** A page's pictures, fonts, styles and scripts. */
  private static boolean isResource(Entity entity) {
    return !entity.isMultipart()
        && !(isBody(entity) && entity.getMimeType().contains("html"))
        && !"attachment".equals(entity.getDispositionType())
        && (fileName(entity).isEmpty() || entity.getMimeType().startsWith("image/"));
  }

  /** Usually a logo. */
  private static boolean isInlinePicture(Entity entity) {
    return entity.getMimeType().startsWith("image/")
        && !header(entity, "Content-ID").isEmpty()
        && !"attachment".equals(entity.getDispositionType());
  }

  private static String decode(Entity entity, byte[] bytes) throws IOException {
    String label = parameter(entity, "charset").toLowerCase(Locale.ROOT);
    // Mail programs use these names for the larger sets that grew out of them.
    Charset declared =
        CharsetUtil.lookup(
            switch (label) {
              case "gb2312", "gbk" -> "GB18030";
              case "ks_c_5601-1987" -> "x-windows-949";
              case "us-ascii" -> "";
              default -> label;
            });
    if (declared != null && label.startsWith("iso-2022")) {
      // Its bytes are valid UTF-8 too.
      return new String(bytes, declared);
    }
    return IOUtils.toString(
        TextDecoder.reader(
            bytes,
            () ->
                declared == null && entity.getMimeType().contains("html")
                    ? HtmlText.declaredCharset(bytes)
                    : declared));
  }

  private byte[] bytes(Entity entity) throws IOException {
    try (InputStream in = ((SingleBody) entity.getBody()).getInputStream()) {
      return job.unpacked().read(in);
    }
  }

  private static String fileName(Entity entity) {
    String name = Objects.requireNonNullElse(entity.getFilename(), parameter(entity, "name"));
    return FilenameUtils.getName(
        DecoderUtil.decodeEncodedWords(name, DecodeMonitor.SILENT).replace("\0", ""));
  }

  private static String parameter(Entity entity, String name) {
    return entity.getHeader().getField("Content-Type") instanceof ContentTypeField type
        ? Objects.toString(type.getParameter(name), "")
        : "";
  }

  private static String header(Entity entity, String name) {
    Field field = entity.getHeader().getField(name);
    return field == null
        ? ""
        : DecoderUtil.decodeEncodedWords(field.getBody(), DecodeMonitor.SILENT).strip();
  }

  /** Tolerates the small faults that many mail programs make, but not a missing end. */
  private static final class RefuseCutShort extends DecodeMonitor {
    @Override
    public boolean warn(String error, String remedy) {
      return error.contains(Event.MIME_BODY_PREMATURE_END.toString());
    }

    @Override
    public boolean isListening() {
      return true;
    }
  }
}
