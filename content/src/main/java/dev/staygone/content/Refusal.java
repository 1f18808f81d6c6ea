package dev.staygone.content;

/** Gives up on one document. It is unchecked so that it can pass through a parser's callbacks. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Flaw flaw;

  Refusal(Flaw flaw) {
    super(flaw.reason());
    this.flaw = flaw;
  }

  Flaw flaw() {
    return flaw;
  }
}
