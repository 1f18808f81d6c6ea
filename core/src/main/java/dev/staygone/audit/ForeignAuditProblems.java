package dev.staygone.audit;

import dev.staygone.spi.Advice;
import dev.staygone.spi.Problem;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The status of one audit of a foreign store, and the messages that explain it. */
final class ForeignAuditProblems {
  private final String source;
  private final String sink;
  private final List<Advice> problems = new ArrayList<>();
  private AuditReport.Status status = AuditReport.Status.OK;

  ForeignAuditProblems(String source, String sink) {
    this.source = source;
    this.sink = sink;
  }

  AuditReport.Status status() {
    return status;
  }

  List<Advice> all() {
    return List.copyOf(problems);
  }

  void warn(Advice warning) {
    problems.add(warning);
  }

  void failed(Problem problem) {
    incomplete(problem.reason(), problem.nextStep());
  }

  void emptyStore() {
    warn(
        new Advice(
            "Sink '" + sink + "' has no rows to audit.",
            "If it should, check its settings and its filter."));
  }

  void exportMayBeOld(Instant time) {
    warn(
        new Advice(
            "The export is from %s. A record that was made since then looks like a ghost."
                .formatted(time),
            "Before you remove anything, make an export that is newer than the store's last write."));
  }

  void mostlyGhosts() {
    warn(
        new Advice(
            "Most of the sink's IDs are not in the source.",
            "If the store holds other sources' rows too, set its filter before you remove anything."));
  }

  void emptyListing(long removed) {
    halt(
        "Source '%s' lists nothing, so it cannot be believed. %s"
            .formatted(source, removedSoFar(removed)),
        "Check its settings and its access.");
  }

  void wrongMapping(@Nullable String storedId, @Nullable String listedId, long removed) {
    halt(
        "The ID mapping looks wrong: no ID in sink '%s' matches one of source '%s'. %s%s%s"
            .formatted(
                sink,
                source,
                removedSoFar(removed),
                storedId == null
                    ? " Its rows have no value in that field."
                    : " The sink has IDs like '" + storedId + "'.",
                listedId == null ? "" : " The source has IDs like '" + listedId + "'."),
        "Point the sink at the field that holds the source's ID, and set id_prefix if the IDs have something before it.");
  }

  void canariesUnknown() {
    incomplete(
        "Source '%s' gives no usable answer about records that it lists.".formatted(source),
        "Check the source, then audit again.");
  }

  void canariesGone() {
    halt(
        "Source '%s' does not find records that it has just listed, so its probes cannot be believed."
            .formatted(source),
        "Check its credentials and its fetch settings.");
  }

  void overCap(long candidates, long stored, long cap, long removed) {
    halt(
        "%d of the sink's %d IDs are candidates, and the cap is %d. %s"
            .formatted(candidates, stored, cap, removedSoFar(removed)),
        "Write them out with --export ghosts.csv and check them. Then run: staygone audit %s --sink %s --fix --approve ghosts.csv"
            .formatted(source, sink));
  }

  /** Any row that the audit could not decide may be a ghost, so it leaves the audit incomplete. */
  void undecided(long unanswered, long denied, long skippedRows, String idPrefix) {
    if (unanswered > 0) {
      incomplete(
          "Source '%s' gave no usable answer about %d IDs, which were left alone."
              .formatted(source, unanswered),
          "Check the source, then audit again.");
    }
    if (denied > 0) {
      incomplete(
          "Source '%s' may not read %d records, so they are not proven gone and were left alone."
              .formatted(source, denied),
          "Give its account access to them, then audit again.");
    }
    if (skippedRows > 0) {
      incomplete(
          "%d rows of sink '%s' were skipped, since they have no ID%s. They may hold ghosts."
              .formatted(
                  skippedRows, sink, idPrefix.isEmpty() ? "" : " that begins with id_prefix"),
          "Correct id_prefix or the ID's field. If the rows are another source's, leave them out with the sink's filter.");
    }
  }

  private void halt(String cause, String nextStep) {
    status = AuditReport.Status.HALTED;
    warn(new Advice(cause, nextStep));
  }

  private void incomplete(String cause, String nextStep) {
    status = status == AuditReport.Status.OK ? AuditReport.Status.INCOMPLETE : status;
    warn(new Advice(cause, nextStep));
  }

  private static String removedSoFar(long removed) {
    return removed == 0 ? "Nothing was removed." : "Only erased records were removed.";
  }
}
