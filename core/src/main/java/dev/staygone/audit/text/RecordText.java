package dev.staygone.audit.text;

import dev.staygone.processing.ContentProcessor;
import dev.staygone.spi.Body;
import dev.staygone.spi.Problem;
import dev.staygone.spi.RecordContent;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Says whether a chunk that someone else's parser and splitter made is still in a record. Case,
 * accents, white space and most punctuation are ignored. An instance is for one thread.
 */
public final class RecordText {
  /** The most heap that comparing takes, for each character of a record. */
  private static final int BYTES_PER_CHARACTER = 40;

  private static final Set<String> EXTRACTED =
      Set.of("pdf", "doc", "docx", "rtf", "odt", "pptx", "xlsx", "epub");

  /** Other pipelines often index these with their markup, which our parser leaves out. */
  private static final Set<String> MARKED_UP =
      Set.of("md", "markdown", "mdown", "mkd", "mdx", "csv", "tsv");

  private static final Pattern EXTRACTED_START = Pattern.compile("%PDF-|PK\u0003\u0004|\\{\\\\rtf");
  private static final Pattern HEADER_START = Pattern.compile("From |[\\w-]+:");
  private static final Pattern MIME_HEADER = Pattern.compile("(?im)^MIME-Version: 1");
  private static final Pattern HTML_START =
      Pattern.compile("(?i)\ufeff?\\s*<(?:\\?xml|!doctype|html|body|div|p>|h[1-6])");

  /** UTF-8 that was read as Windows-1252, or a character that was lost in the middle of a chunk. */
  private static final Pattern GARBLED =
      Pattern.compile(
          "[\u00c2-\u00c5\u00ce-\u00d1\u00d7-\u00d9][\u0080-\u00bf\u0152-\u0192\u2013-\u2122]|[\u00e0-\u00f0][\u0080-\u00bf\u0152-\u02dc\u2013-\u2122]{2}"
              + "|\u00e2\u20ac|\u00ef\u00bb\u00bf|[^\\s\ufffd]\\s?\ufffd{1,9}+\\s?[^\\s\ufffd]");

  /** The result of comparing one chunk. */
  public enum Match {
    CURRENT,
    /** The record does not have this text. See {@link #extraText} for whether it ever did. */
    STALE,
    /** It cannot be compared with confidence, so it must not be removed. */
    UNSURE
  }

  private final Margins margins;
  private @Nullable ChunkComparison comparison;
  private boolean emptied;
  private @Nullable Problem parserOutage;

  /** The file's encoding is not known, so loaders differ on every character outside ASCII. */
  private boolean asciiOnly;

  private RecordText(Body body, ContentProcessor parser) {
    margins = new Margins(body instanceof Body.Document document ? document.name() : "");
    if (body instanceof Body.Document document) {
      read(document, parser);
    } else if (body instanceof Body.Text text) {
      compareAsText("", text.text());
    }
  }

  /** The parser is used only for what is not text, such as a PDF. */
  public static RecordText of(Body body, ContentProcessor parser) {
    return new RecordText(body, parser);
  }

  /** With the record's title, which many pipelines index with its text. */
  public static RecordText of(RecordContent content, ContentProcessor parser) {
    Body body = content.body();
    if (!content.title().isEmpty() && body instanceof Body.Text text) {
      body = new Body.Text(content.title() + "\n" + text.text());
    } else if (!content.title().isEmpty()
        && body instanceof Body.Document field
        && field.isField()) {
      String titled = content.title() + "\n" + new String(field.bytes(), StandardCharsets.UTF_8);
      body = new Body.Document(field.name(), titled.getBytes(StandardCharsets.UTF_8));
    }
    return of(body, parser);
  }

  /** The length of the longest record that is compared, which would fill the heap. */
  public static long mostCharacters() {
    return Runtime.getRuntime().maxMemory() / BYTES_PER_CHARACTER;
  }

  /** Throws if the record needed the parser, and that was down. Otherwise its chunks are unsure. */
  public void requireParser() {
    if (parserOutage != null) {
      throw parserOutage;
    }
  }

  /**
   * For an unsure chunk: whether the record is prose that could be read, and lacks a part of it.
   * That is so for a removed passage, but also for a summary. Where a loader may have changed the
   * text, the part must be a sentence or most of the phrases.
   */
  public boolean lacksPassageOf(String chunk) {
    String compared = asCompared(chunk);
    if (comparison == null || !comparison.isReadableProse() || Letters.of(compared).isEmpty()) {
      return false;
    }
    boolean exact =
        comparison.isPlainText() && !compared.contains("</") && !GARBLED.matcher(compared).find();
    try {
      return comparison.renderings(compared).stream()
          .map(rendering -> Alignment.first(rendering, compared))
          .allMatch(alignment -> !alignment.isWhole() && (exact || lacksPassage(alignment)));
    } catch (Alignment.TooCostly e) {
      return false;
    }
  }

  private static boolean lacksPassage(Alignment alignment) {
    Overlap overlap = new Overlap(alignment);
    return overlap.inPhrases() < 0.5 || overlap.hasLostSentence();
  }

  public Match match(String chunk) {
    if (emptied) {
      return chunk.isBlank() ? Match.UNSURE : Match.STALE;
    }
    String compared = asCompared(chunk);
    if (comparison == null || compared.isBlank()) {
      return Match.UNSURE;
    }
    if (Letters.of(compared).isEmpty()) {
      // A rule or a bracket on its own has no word that could be out of date.
      return asciiOnly ? Match.UNSURE : Match.CURRENT;
    }
    try {
      Match match = comparison.match(compared);

      return match == Match.STALE && GARBLED.matcher(compared).find() ? Match.UNSURE : match;
    } catch (Alignment.TooCostly e) {
      return Match.UNSURE;
    }
  }

  /** For a chunk that is not current: what it has that the pipeline may have written itself. */
  public Optional<ExtraText> extraText(String chunk) {
    String compared = asCompared(chunk);
    if (emptied
        || comparison == null
        || Letters.of(compared).isEmpty()
        || comparison.hasFieldSyntax(compared)) {
      return Optional.empty();
    }
    try {
      return ExtraText.in(compared, comparison.renderings(compared));
    } catch (Alignment.TooCostly e) {
      return Optional.of(new ExtraText(ExtraText.Place.THROUGHOUT, false, true));
    }
  }

  /** In letters, without markup. It is 0 for a record that cannot be compared. */
  public int length() {
    return comparison == null ? 0 : comparison.length();
  }

  /**
   * How many rows with this text one indexing of the record can have made, or more.
   *
   * @return 0 for a stale chunk, and {@link Integer#MAX_VALUE} where that cannot be told
   */
  public int occurrences(String chunk) {
    Match match = match(chunk);
    String compared = asCompared(chunk);
    if (match != Match.CURRENT || comparison == null || Letters.of(compared).isEmpty()) {
      return match == Match.STALE ? 0 : Integer.MAX_VALUE;
    }
    try {
      List<Alignment> alignments =
          comparison.renderings(compared).stream()
              .map(rendering -> Alignment.all(rendering, compared))
              .toList();
      int most = alignments.stream().mapToInt(Alignment::longestLength).max().orElse(0);
      return alignments.stream()
          .filter(alignment -> alignment.longestLength() == most)
          .mapToInt(alignment -> alignment.longest().size())
          .filter(places -> places > 0)
          .max()
          .orElse(Integer.MAX_VALUE);
    } catch (Alignment.TooCostly e) {
      return Integer.MAX_VALUE;
    }
  }

  private String asCompared(String text) {
    return asciiOnly ? text.replaceAll("[^\\x00-\\x7f]", "") : text;
  }

  private void read(Body.Document document, ContentProcessor parser) {
    byte[] bytes = document.bytes();
    String name = document.name();
    String extension = name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    String head = new String(bytes, 0, Math.min(bytes.length, 1024), StandardCharsets.ISO_8859_1);
    boolean marked = head.startsWith("\u00ff\u00fe") || head.startsWith("\u00fe\u00ff");
    if (EXTRACTED.contains(extension)
        || EXTRACTED_START.matcher(head).lookingAt()
        || (!marked && head.indexOf(0) >= 0)) {
      compareAsExtracted(document, extension, parser);
    } else if (fitsInHeap(bytes.length)) {
      String text = new String(bytes, marked ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
      long malformed = text.chars().filter(c -> c == '\ufffd').count();
      if (malformed * 10 > text.length()) {
        compareAsExtracted(document, extension, parser);
      } else {
        asciiOnly = malformed > 0;

        compareAsText(extension, asCompared(text));
      }
    }
  }

  private void compareAsText(String extension, String text) {
    if (!fitsInHeap(text.length())) {
      return;
    }
    emptied = !asciiOnly && text.replace('\ufeff', ' ').isBlank();
    // A mail or a web archive may have any name.
    boolean mime =
        MIME_HEADER.matcher(text).region(0, Math.min(text.length(), 1 << 15)).find()
            && HEADER_START.matcher(text).lookingAt();
    comparison =
        switch (mime ? "eml" : extension) {
          case "csv", "tsv" -> new CsvComparison(text, margins);
          case "json", "jsonl", "ndjson", "ipynb" -> new JsonComparison(text, margins);
          case "html", "htm", "xhtml", "xml", "svg" ->
              new ProseComparison(text, ProseComparison.Kind.HTML, margins);
          case "eml", "mbox", "mht", "mhtml", "gdoc", "url", "webloc" ->
              new ProseComparison(text, ProseComparison.Kind.ENCODED, margins);
          case "md", "markdown", "txt" ->
              new ProseComparison(text, ProseComparison.Kind.TEXT, margins);
          default ->
              new ProseComparison(
                  text,
                  HTML_START.matcher(text).lookingAt()
                      ? ProseComparison.Kind.HTML
                      : ProseComparison.Kind.TEXT,
                  margins);
        };
  }

  private void compareAsExtracted(
      Body.Document document, String extension, ContentProcessor parser) {
    try {
      ContentProcessor.Result result =
          MARKED_UP.contains(extension)
              ? parser.processAsPlainText(document)
              : parser.process(document);
      if (result instanceof ContentProcessor.Chunks parsed) {
        String text = String.join("\n", parsed.withoutRepeats());
        comparison =
            !text.isBlank() && fitsInHeap(text.length())
                ? new ExtractedComparison(text, parsed.partial(), margins)
                : null;
      }
    } catch (Problem outage) {
      parserOutage = outage;
    }
  }

  private static boolean fitsInHeap(int characters) {
    return characters <= mostCharacters();
  }
}
