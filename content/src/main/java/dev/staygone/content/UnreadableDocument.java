package dev.staygone.content;

/**
 * A document cannot be read. This is unchecked so that it can pass through a parser's callbacks.
 */
final class UnreadableDocument extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final UnreadableReason reason;

  UnreadableDocument(UnreadableReason reason) {
    super(reason.message());
    this.reason = reason;
  }

  UnreadableReason reason() {
    return reason;
  }
}
