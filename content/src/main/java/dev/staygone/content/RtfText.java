package dev.staygone.content;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.apache.tika.exception.TikaException;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.parser.microsoft.rtf.RTFParser;
import org.xml.sax.SAXException;

/** Reads RTF with Tika. */
final class RtfText {
  private RtfText() {}

  static void read(byte[] bytes, ParseJob job) throws IOException, SAXException, TikaException {
    RtfMarkup markup = new RtfMarkup();
    byte[] simplified = markup.simplify(new String(bytes, ISO_8859_1)).getBytes(ISO_8859_1);
    if (markup.droppedText()) {
      job.out().markPartial();
    }
    EmbeddedFiles files = EmbeddedFiles.of(job);
    new RTFParser()
        .parse(
            new ByteArrayInputStream(simplified),
            XhtmlBlocks.ofOfficeFile(job.out()),
            new Metadata(),
            files.context());
    files.attachTo(job);
  }
}
