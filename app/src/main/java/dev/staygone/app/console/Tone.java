package dev.staygone.app.console;

import dev.staygone.ledger.ErasureLog;
import dev.staygone.ledger.PassLog;
import dev.staygone.spi.Names;
import dev.staygone.window.Proof;

/** How something stands. Each has a sign as well as a colour. */
public enum Tone {
  GOOD("✓"),
  WARN("!"),
  BAD("✕"),
  PLAIN("•");

  private final String sign;

  Tone(String sign) {
    this.sign = sign;
  }

  public String sign() {
    return sign;
  }

  public String css() {
    return Names.of(this);
  }

  public static Tone of(Proof.State window) {
    return switch (window) {
      case MET -> GOOD;
      case AT_RISK -> WARN;
      case BREACHED -> BAD;
    };
  }

  public static Tone of(PassLog.Ending ending) {
    return switch (ending) {
      case COMPLETE -> GOOD;
      case INCOMPLETE -> WARN;
      case HALTED -> BAD;
      case APPROVED, FEED, ROTATION -> PLAIN;
    };
  }

  public static Tone of(ErasureLog.CopyState copy) {
    return switch (copy) {
      case CLEAN -> GOOD;
      case PENDING -> WARN;
      case RETIRED, NOT_COVERED -> PLAIN;
    };
  }
}
