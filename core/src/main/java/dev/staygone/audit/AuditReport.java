package dev.staygone.audit;

import dev.staygone.spi.Advice;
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
 */
public record AuditReport(
    Status status,
    long stored,
    long ghosts,
    long removed,
    @Nullable Probing foreign,
    @Nullable Faults managed,
    List<String> sample,
    List<Advice> problems) {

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
            .toList());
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
        Stream.concat(problems.stream(), Stream.of(why)).toList());
  }

  public boolean needsPerson() {
    return status == Status.HALTED
        || ghosts > removed
        || (managed != null && !managed.repaired() && managed.missing() + managed.outdated() > 0);
  }
}
