package dev.staygone.deletion;

import dev.staygone.spi.FetchAnswer;

/** Counts the answers of probes that did not show a record to be gone. */
public final class ProbeCounts {
  private long present;
  private long excluded;
  private long denied;
  private long unknown;

  public void add(FetchAnswer answer) {
    if (answer instanceof FetchAnswer.Present) {
      present++;
    } else if (answer.equals(FetchAnswer.EXCLUDED)) {
      excluded++;
    } else if (answer instanceof FetchAnswer.Denied) {
      denied++;
    } else {
      unknown++;
    }
  }

  public long present() {
    return present;
  }

  /** Records that the source's configured filters leave out. */
  public long excluded() {
    return excluded;
  }

  public long denied() {
    return denied;
  }

  public long unknown() {
    return unknown;
  }
}
