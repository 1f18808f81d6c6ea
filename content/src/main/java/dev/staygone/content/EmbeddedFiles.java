package dev.staygone.content;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.tika.extractor.EmbeddedDocumentExtractor;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.metadata.TikaCoreProperties;
import org.apache.tika.parser.ParseContext;
import org.jspecify.annotations.Nullable;
import org.xml.sax.ContentHandler;

/**
 * Takes the files that a Tika parser finds inside a document, to add them after its text. Tika
 * would otherwise detect and parse them itself, through temporary files.
 */
final class EmbeddedFiles implements EmbeddedDocumentExtractor {
  private final List<Consumer<ParseJob>> found = new ArrayList<>();

  /** Null where the files are not wanted. */
  private final @Nullable UnpackedSize unpacked;

  private EmbeddedFiles(@Nullable UnpackedSize unpacked) {
    this.unpacked = unpacked;
  }

  static ParseContext ignored() {
    return new EmbeddedFiles(null).context();
  }

  static EmbeddedFiles of(ParseJob job) {
    return new EmbeddedFiles(job.unpacked());
  }

  ParseContext context() {
    ParseContext context = new ParseContext();
    context.set(EmbeddedDocumentExtractor.class, this);
    return context;
  }

  void attachTo(ParseJob job) {
    found.forEach(file -> file.accept(job));
  }

  @Override
  public boolean shouldParseEmbedded(Metadata metadata) {
    return unpacked != null
        && !"INLINE".equals(metadata.get(TikaCoreProperties.EMBEDDED_RESOURCE_TYPE))
        && !String.valueOf(metadata.get("Content-Type")).startsWith("image/");
  }

  @Override
  public void parseEmbedded(
      InputStream stream, ContentHandler handler, Metadata metadata, boolean outputHtml) {
    if (unpacked == null) {
      return;
    }
    String name = Objects.toString(metadata.get(TikaCoreProperties.RESOURCE_NAME_KEY), "");
    // Tika would swallow a failure, so it is kept for later.
    try {
      byte[] bytes = unpacked.read(stream);
      found.add(job -> job.attach(name, bytes));
    } catch (IOException | UnreadableDocument e) {
      found.add(
          job ->
              job.attach(
                  name,
                  nested -> {
                    throw new IOException(e);
                  }));
    }
  }
}
