package dev.staygone.sources.http;

/** A reply that cannot be used. Its reason is a short phrase with no URL, ID, secret or content. */
final class Unexpected extends Exception {
  private static final long serialVersionUID = 1L;

  private final String reason;
  private final String nextStep;

  Unexpected(String reason, String nextStep) {
    super(reason, null, false, false);
    this.reason = reason;
    this.nextStep = nextStep;
  }

  String reason() {
    return reason;
  }

  String nextStep() {
    return nextStep;
  }
}
