package dev.staygone.spi;

import static java.util.Objects.requireNonNull;

import java.nio.charset.StandardCharsets;

/** A record's body as the source gave it. It is parsed at delivery, never while it is read. */
public sealed interface Body {
  /** The size limit of one body. For a larger one, a source gives {@link Unusable}. */
  int MAX_BYTES = 32 << 20;

  Body NONE = new Text("");

  /** Plain text, indexed as it is. */
  record Text(String text) implements Body {
    public Text {
      requireNonNull(text);
    }
  }

  /** A file's bytes. The name hints at its format. */
  @SuppressWarnings("ArrayRecordComponent") // Copying a whole document to wrap it buys nothing.
  record Document(String name, byte[] bytes) implements Body {
    private static final String HTML = ".html";
    private static final String MARKDOWN = ".md";

    public Document {
      requireNonNull(name);
      requireNonNull(bytes);
    }

    /** A field's HTML. It is read as UTF-8, whatever it declares. */
    public static Document html(String text) {
      return new Document(HTML, text.getBytes(StandardCharsets.UTF_8));
    }

    /** A field's Markdown. */
    public static Document markdown(String text) {
      return new Document(MARKDOWN, text.getBytes(StandardCharsets.UTF_8));
    }

    /** Whether it came from {@link #html} or {@link #markdown}, and so from no file. */
    public boolean isField() {
      return name.equals(HTML) || name.equals(MARKDOWN);
    }
  }

  /** The record exists but its body cannot be taken in, so it becomes a dead letter. */
  record Unusable(String reason) implements Body {
    public Unusable {
      requireNonNull(reason);
    }
  }
}
