package dev.staygone.ledger;

/** Why a source went longer than its deletion window without proof. */
public enum BreachCause {
  HALT("a pass halted and waited for a person"),
  INCOMPLETE_PASS("passes did not complete"),
  UNDELIVERED("deletions had not reached every sink"),
  HELD_DELETION("a held deletion waited for a person"),
  OLD_EXPORT("the export was older than the window"),
  LEFT_CONFIG("the source had left the config, and its records were still in the sinks"),
  STORE_LEFT("a store had left the config, and got no deletions"),
  UNAUDITED("no audit had found every sink clean"),
  LOST_HISTORY("the ledger had lost changes, and waited for a person"),
  LATE_ROTATION("probing in rotation fell behind"),
  MISSED_BY_FEED("the trusted feed missed a deletion"),
  CLOCK_STEP("the clock stepped back, and the time that it took back counts"),
  SLOW_PASS("a pass began in time and ended too late"),
  NO_PASS("no pass ran in time");

  private final String explanation;

  BreachCause(String explanation) {
    this.explanation = explanation;
  }

  public String explanation() {
    return explanation;
  }
}
