package dev.staygone.content;

import dev.staygone.spi.Content;
import dev.staygone.spi.Processor;
import java.util.List;

/**
 * Parses and chunks text, Markdown, HTML, PDF and Word. It is safe to share between threads, and
 * needs no closing.
 */
public final class TextProcessor implements Processor {
  private final Workers workers;

  public TextProcessor() {
    this(new Workers(Worker.Launch.STANDARD));
  }

  TextProcessor(Workers workers) {
    this.workers = workers;
  }

  /**
   * {@inheritDoc}
   *
   * @throws Problem if no parser can be started, which is an outage and no fault of the body
   */
  @Override
  public Result process(Content content) {
    try {
      if (content instanceof Content.Text text) {
        return new Chunks(Chunker.chunk(text.text()));
      }
      if (content instanceof Content.Document document) {
        return new Chunks(read(document));
      }
      return new Unprocessable(((Content.Unusable) content).reason());
    } catch (Refusal refusal) {
      return new Unprocessable(refusal.flaw().reason());
    } catch (OutOfMemoryError e) {
      // What filled the heap was this body's chunks, and they are garbage by now.
      return new Unprocessable(Flaw.HEAP_TOO_SMALL.reason());
    }
  }

  @Override
  public boolean isCostly(Content.Document document) {
    try {
      return Format.of(document.name(), document.bytes()) != Format.TEXT;
    } catch (Refusal refusal) {
      return false;
    }
  }

  private List<String> read(Content.Document document) {
    byte[] bytes = document.bytes();
    if (bytes.length > Content.MAX_BYTES) {
      throw new Refusal(Flaw.TOO_LARGE);
    }
    Format format = Format.of(document.name(), bytes);
    return format == Format.TEXT
        ? Chunker.chunk(Decoding.reader(bytes))
        : workers.parse(format, bytes);
  }
}
