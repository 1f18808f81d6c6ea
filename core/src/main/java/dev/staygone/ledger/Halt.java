package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Deletions that wait for a person.
 *
 * @param number stays the same only while the cause and the candidates do
 * @param pass the pass that approval completes, or null for deletions that no listing found
 * @param proves what that pass then proves of the whole source
 * @param restDone whether that pass has also fetched everything that it listed
 */
public record Halt(
    long number,
    Instant raisedAt,
    Hash fingerprint,
    Findings findings,
    @Nullable Pass pass,
    @Nullable Instant proves,
    boolean restDone) {

  public Halt waivingCanaries() {
    Findings waiving =
        new Findings(
            findings.trigger,
            findings.candidates,
            findings.cap,
            findings.live,
            findings.sample,
            true);
    return new Halt(number, raisedAt, fingerprint, waiving, pass, proves, restDone);
  }

  /** Why deletions halted. */
  public enum Trigger {
    OVER_CAP,
    EMPTY_LISTING,
    OVER_ALLOWANCE,
    CANARIES_GONE,
    NO_CANARY,
    ROLLED_BACK
  }

  /** What a probe of one candidate said. */
  public enum Probed {
    PRESENT,
    GONE,
    UNKNOWN
  }

  /** The answers about a sample of the candidates. */
  public record Sample(int present, int gone, int unknown) {
    public int size() {
      return present + gone + unknown;
    }
  }

  /** What a person needs to decide. It names no record, so it can go into a page. */
  public record Findings(
      Trigger trigger,
      long candidates,
      long cap,
      long live,
      Sample sample,
      boolean waivesCanaries) {

    public String summary(String source) {
      return "Source '%s' halted, and none of these records was deleted: %s"
          .formatted(source, explanation());
    }

    public String explanation() {
      String waiver =
          waivesCanaries ? " No record is left to be a canary, so approval waives that check." : "";
      return cause() + ". " + evidence() + waiver;
    }

    /** A clause about the source, such as "its listing is empty". */
    public String cause() {
      return switch (trigger) {
        case OVER_CAP ->
            "its listing omits %d of %d live records, and the cap is %d"
                .formatted(candidates, live, cap);
        case EMPTY_LISTING -> "its listing is empty, and %d records are live".formatted(live);
        case OVER_ALLOWANCE ->
            "it reports %d more deletions, which would pass the allowance of %d in 24 hours"
                .formatted(candidates, cap);
        case CANARIES_GONE ->
            "it says that records which should exist are gone, so its word on %d others cannot be believed"
                .formatted(candidates);
        case NO_CANARY -> "it reports that its last %d records are gone".formatted(candidates);
        case ROLLED_BACK ->
            "it says that it may itself have lost records, as after a restore, and %d are missing"
                .formatted(candidates);
      };
    }

    public String evidence() {
      int size = sample.size();
      if (sample.unknown() * 2 > size) {
        return "%d of %d probed gave no answer: the source is failing."
            .formatted(sample.unknown(), size);
      }
      if (sample.present() > sample.gone() && trigger != Trigger.OVER_ALLOWANCE) {
        return "%d of %d probed still exist: the listing is cut short."
            .formatted(sample.present(), size);
      }
      return "%d of %d probed are gone or unreadable: %s."
          .formatted(
              sample.gone(),
              size,
              trigger == Trigger.CANARIES_GONE
                  ? "check the credentials and the fetch settings"
                  : "either they were really deleted, or access to them was lost");
    }
  }
}
