package dev.staygone.audit;

import dev.staygone.spi.Advice;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an audit found. It counts records, not rows.
 *
 * @param stored the records that the sink holds
 * @param ghosts those among them that are proven gone
 * @param foreign present for an unmanaged sink
 * @param managed present for a managed sink
 * @param sample some of the ghosts' IDs
 * @param totals present for an unmanaged sink
 * @param fix present if an unmanaged sink was to be fixed
 * @param findings every finding, where the caller has kept them
 * @param reindex the stale and missing records among them, which the store's own pipeline should
 *     index again
 */
public record AuditReport(
    Status status,
    long stored,
    long ghosts,
    long removed,
    @Nullable Probing foreign,
    @Nullable Faults managed,
    List<String> sample,
    List<Advice> problems,
    @Nullable Totals totals,
    @Nullable Fix fix,
    @Nullable Stream<Finding> findings,
    @Nullable Stream<String> reindex) {
  private static final Pattern EXAMPLE =
      Pattern.compile("(?s)(?<= has IDs like ').*?(?='\\.( The source has |$))");

  /** How an audit ended. */
  public enum Status {
    OK,
    INCOMPLETE,
    HALTED
  }

  /**
   * How the IDs of an unmanaged sink were classified.
   *
   * @param matched IDs that the source has too
   * @param candidates IDs that might be gone
   * @param outsideFilters candidates that the source may have, but that our filters exclude
   * @param unknown IDs that could not be decided, or that we may not read
   * @param skippedRows rows with no ID, or without the prefix
   */
  public record Probing(
      long matched,
      long candidates,
      long cap,
      long stillPresent,
      long outsideFilters,
      long unknown,
      long skippedRows) {}

  /**
   * The faults other than ghosts.
   *
   * @param missing live records that the sink lacks, whole or in part
   * @param outdated live records of which it holds another revision, text or readers
   * @param pending records that were waiting for delivery, and so were not compared
   * @param repaired whether a fix was requested, and a second reading found none of the faults
   */
  public record Faults(long missing, long outdated, long pending, boolean repaired) {}

  /** A number of records, and of their rows of one kind. */
  public record Tally(long records, long rows) {
    static final Tally NONE = new Tally(0, 0);

    Tally plus(long moreRecords, long moreRows) {
      return new Tally(records + moreRecords, rows + moreRows);
    }
  }

  /**
   * What an unmanaged sink holds. Each record, and each row with a usable ID, is in one of the
   * first four tallies.
   *
   * @param comparedText false for a store that gives only its IDs
   * @param current rows whose text the record has, and records that have no other rows
   * @param unsure what could not be compared with confidence, and is never removed
   * @param duplicated the surplus copies, and the records that have any
   * @param missing records of the source that have no row
   */
  public record Totals(
      long rows,
      boolean comparedText,
      Tally current,
      Tally ghost,
      Tally stale,
      Tally unsure,
      Tally duplicated,
      long missing) {}

  /**
   * What a fix removed.
   *
   * @param id undoes it. It is null if no row was saved.
   */
  public record Fix(
      @Nullable String id,
      @Nullable Instant undoUntil,
      Tally ghost,
      Tally stale,
      Tally duplicated) {}

  /** For an audit that failed before it had read anything. */
  static AuditReport notBegun(Advice why) {
    return new AuditReport(
        Status.INCOMPLETE, 0, 0, 0, null, null, List.of(), List.of(why), null, null, null, null);
  }

  public AuditReport withFindings(Stream<Finding> all, Stream<String> toIndex) {
    return new AuditReport(
        status, stored, ghosts, removed, foreign, managed, sample, problems, totals, fix, all,
        toIndex);
  }

  /** Returns a copy in which each erased ID is replaced by its key, even if it was erased later. */
  public AuditReport without(ErasedIds erased) {
    return new AuditReport(
        status,
        stored,
        ghosts,
        removed,
        foreign,
        managed,
        sample.stream().map(erased::shown).toList(),
        problems.stream()
            .map(
                problem ->
                    new Advice(
                        EXAMPLE
                            .matcher(problem.cause())
                            .replaceAll(
                                id -> Matcher.quoteReplacement(erased.shownWithPrefix(id.group()))),
                        problem.nextStep()))
            .toList(),
        totals,
        fix,
        findings,
        reindex);
  }

  AuditReport incomplete(Advice why) {
    return new AuditReport(
        status == Status.OK ? Status.INCOMPLETE : status,
        stored,
        ghosts,
        removed,
        foreign,
        managed,
        sample,
        Stream.concat(problems.stream(), Stream.of(why)).toList(),
        totals,
        fix,
        findings,
        reindex);
  }

  public boolean needsPerson() {
    return status == Status.HALTED
        || ghosts > removed
        || (totals != null && totals.stale().records() > (fix == null ? 0 : fix.stale().records()))
        || (managed != null && !managed.repaired() && managed.missing() + managed.outdated() > 0);
  }
}
