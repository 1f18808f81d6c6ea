package dev.staygone.gate;

/** What the gate decides. */
public sealed interface Verdict {
  /** The write becomes the live record. */
  record Apply(long generation) implements Verdict {}

  /** The ID gets a witness at this generation. */
  record Delete(long generation) implements Verdict {}

  record Unchanged() implements Verdict {}

  record Reject(Reason reason) implements Verdict {}

  record Hold(Reason reason) implements Verdict {}

  /** The fetch result is too old, so the record must be fetched again. */
  record FetchAgain() implements Verdict {}
}
