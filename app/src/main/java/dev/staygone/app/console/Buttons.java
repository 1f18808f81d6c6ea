package dev.staygone.app.console;

import dev.staygone.review.ReviewKey;

/** What approval and dismissal are called for each kind of item. */
public final class Buttons {
  private Buttons() {}

  public static String verb(ReviewKey.Kind kind, boolean approve) {
    return switch (kind) {
      case HALT, HOLD -> approve ? "Approve" : "Dismiss";
      case PAUSE -> approve ? "Resume" : "Dismiss";
      case UNKNOWN -> approve ? "Delete" : "Dismiss";
      case DEAD_LETTER -> approve ? "Retry" : "Discard";
    };
  }

  public static boolean inBulk(ReviewKey.Kind kind) {
    return kind != ReviewKey.Kind.HALT && kind != ReviewKey.Kind.PAUSE;
  }
}
