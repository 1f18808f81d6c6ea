package dev.staygone.content;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.processing.ContentProcessor;
import dev.staygone.spi.Body;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/** Parses and chunks any body. It is safe to share between threads, and needs no closing. */
public final class TextProcessor implements ContentProcessor {
  /**
   * Raise it when the same document gives other chunks, and keep the old ones for records that have
   * vectors.
   */
  private static final int VERSION = 2;

  /** Larger Markdown or HTML goes to a parser process, whose time and memory are limited. */
  private static final int LARGEST_IN_PROCESS = 128 << 10;

  private static final Set<String> MARKDOWN = Set.of("md", "markdown", "mdown", "mkd", "mdx");

  /** The first bytes and the extensions of what 0.1.0 parsed. */
  private static final Pattern ALWAYS_PARSED_START =
      Pattern.compile("%PDF-|PK\3\4|\u00d0\u00cf\u0011|\\{\\\\rtf");

  private static final Set<String> ALWAYS_PARSED = Set.of("html", "htm", "xhtml", "pdf");

  private final ParserPool pool;
  private final ChunkSize size;

  public TextProcessor() {
    this(ChunkSize.DEFAULT);
  }

  public TextProcessor(ChunkSize size) {
    this(new ParserPool(ParserProcess.Launch.STANDARD), size);
  }

  TextProcessor(ParserPool pool) {
    this(pool, ChunkSize.DEFAULT);
  }

  private TextProcessor(ParserPool pool, ChunkSize size) {
    this.pool = pool;
    this.size = size;
  }

  /**
   * {@inheritDoc}
   *
   * @throws Problem if no parser can be started, which is an outage and no fault of the body
   */
  @Override
  public Result process(Body body) {
    if (body instanceof Body.Text text) {
      return orRefusal(() -> BlockChunker.ofText(text.text(), size));
    }
    if (body instanceof Body.Document document) {
      return orRefusal(() -> read(document));
    }
    return new Unprocessable(((Body.Unusable) body).reason());
  }

  @Override
  public Result processAsPlainText(Body.Document document) {
    byte[] bytes = document.bytes();
    String start = new String(bytes, 0, Math.min(bytes.length, 8), ISO_8859_1);
    boolean parsed =
        !document.isField()
            && (ALWAYS_PARSED.contains(Names.extension(document.name()))
                || ALWAYS_PARSED_START.matcher(start).lookingAt());
    return parsed
        ? process(document)
        : orRefusal(() -> new Chunks(Chunker.chunk(reader(document), Chunker.MAX_WORDS)));
  }

  @Override
  public boolean isCostly(Body.Document document) {
    try {
      return formatOf(document) != DocumentFormat.TEXT && !isReadInProcess(document);
    } catch (UnreadableDocument unreadableDocument) {
      return false;
    }
  }

  @Override
  public String settings() {
    return size.equals(ChunkSize.DEFAULT) ? "" : size.words() + " " + size.overlap();
  }

  @Override
  public String method() {
    return VERSION + "/" + settings() + "/" + pool.abilities();
  }

  private static Result orRefusal(Supplier<Chunks> chunks) {
    try {
      return chunks.get();
    } catch (UnreadableDocument unreadableDocument) {
      return new Unprocessable(unreadableDocument.reason().message());
    } catch (OutOfMemoryError e) {
      // This body's chunks filled the heap, and they can be collected by now.
      return new Unprocessable(UnreadableReason.HEAP_TOO_SMALL.message());
    }
  }

  private Chunks read(Body.Document document) {
    if (document.bytes().length > Body.MAX_BYTES) {
      throw new UnreadableDocument(UnreadableReason.TOO_LARGE);
    }
    DocumentFormat format = formatOf(document);
    String extension = Names.extension(document.name());
    if (format != DocumentFormat.TEXT && format != DocumentFormat.MARKDOWN) {
      return BlockChunker.ofBlocks(parse(format, document), size);
    }
    try {
      if (format == DocumentFormat.MARKDOWN) {
        return BlockChunker.ofBlocks(parse(format, document), size);
      }
      if (extension.equals("csv") || extension.equals("tsv")) {
        return BlockChunker.ofBlocks(
            CsvText.blocks(document.bytes(), extension.equals("tsv")), size);
      }
    } catch (UnreadableDocument malformedOrHuge) {
      // It can still be read as plain text.
    }
    return BlockChunker.ofText(reader(document), size);
  }

  private List<Block> parse(DocumentFormat format, Body.Document document) {
    if (!isReadInProcess(document)) {
      return pool.parse(format, document.isField() ? markedAsUtf8(document) : document);
    }
    try {
      String text = IOUtils.toString(reader(document));
      return format == DocumentFormat.HTML ? HtmlFragment.blocks(text) : MarkdownText.blocks(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (StackOverflowError e) {
      throw new UnreadableDocument(UnreadableReason.TOO_DEEP);
    }
  }

  private static boolean isReadInProcess(Body.Document document) {
    return document.bytes().length <= LARGEST_IN_PROCESS
        && (document.isField() || formatOf(document) == DocumentFormat.MARKDOWN);
  }

  private static DocumentFormat formatOf(Body.Document document) {
    boolean markdown = MARKDOWN.contains(Names.extension(document.name()));
    if (document.isField()) {
      return markdown ? DocumentFormat.MARKDOWN : DocumentFormat.HTML;
    }
    DocumentFormat format = DocumentFormat.of(document.name(), document.bytes());
    return markdown && format == DocumentFormat.TEXT ? DocumentFormat.MARKDOWN : format;
  }

  private static Reader reader(Body.Document document) {
    return document.isField()
        ? new StringReader(new String(document.bytes(), UTF_8))
        : TextDecoder.reader(document.bytes());
  }

  /** A byte order mark outranks whatever the text declares. */
  private static Body.Document markedAsUtf8(Body.Document field) {
    return new Body.Document(
        field.name(), ("\ufeff" + new String(field.bytes(), UTF_8)).getBytes(UTF_8));
  }
}
