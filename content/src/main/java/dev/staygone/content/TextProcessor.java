package dev.staygone.content;

import dev.staygone.processing.ContentProcessor;
import dev.staygone.spi.Body;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Parses and chunks text, Markdown, HTML, PDF and Word. It is safe to share between threads, and
 * needs no closing.
 */
public final class TextProcessor implements ContentProcessor {
  private final ParserPool pool;

  public TextProcessor() {
    this(new ParserPool(ParserProcess.Launch.STANDARD));
  }

  TextProcessor(ParserPool pool) {
    this.pool = pool;
  }

  /**
   * {@inheritDoc}
   *
   * @throws Problem if no parser can be started, which is an outage and no fault of the body
   */
  @Override
  public Result process(Body body) {
    try {
      if (body instanceof Body.Text text) {
        return new Chunks(Chunker.chunk(text.text()));
      }
      if (body instanceof Body.Document document) {
        return new Chunks(read(document));
      }
      return new Unprocessable(((Body.Unusable) body).reason());
    } catch (UnreadableDocument unreadableDocument) {
      return new Unprocessable(unreadableDocument.reason().message());
    } catch (OutOfMemoryError e) {
      // This body's chunks filled the heap, and they can be collected by now.
      return new Unprocessable(UnreadableReason.HEAP_TOO_SMALL.message());
    }
  }

  @Override
  public boolean isCostly(Body.Document document) {
    try {
      return DocumentFormat.of(document.name(), document.bytes()) != DocumentFormat.TEXT;
    } catch (UnreadableDocument unreadableDocument) {
      return false;
    }
  }

  private List<String> read(Body.Document document) {
    byte[] bytes = document.bytes();
    if (bytes.length > Body.MAX_BYTES) {
      throw new UnreadableDocument(UnreadableReason.TOO_LARGE);
    }
    DocumentFormat format = DocumentFormat.of(document.name(), bytes);
    return format == DocumentFormat.TEXT
        ? Chunker.chunk(TextDecoder.reader(bytes))
        : Chunker.chunk(
            pool.parse(format, document).stream()
                .map(Block::text)
                .collect(Collectors.joining("\n\n")));
  }
}
