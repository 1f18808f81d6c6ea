package dev.staygone.app.cli;

import dev.staygone.audit.AuditReport;
import dev.staygone.spi.Advice;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What an audit's report means, in the words that the terminal and the page share.
 *
 * @param options those that name the source and the store on a command line, with no password
 * @param readOnly why the store cannot be fixed as it was named, if it cannot
 */
public record AuditSummary(AuditReport report, String options, @Nullable Advice readOnly) {
  /** One state of records. The rows are null where the store gives no count of them. */
  public record Part(String name, String meaning, long records, @Nullable Long rows) {}

  public static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }

  /** Each record of the store or the source is in exactly one of these. */
  public List<Part> parts() {
    AuditReport.Totals totals = report.totals();
    if (totals != null) {
      return List.of(
          part("ghost", "deleted at the source, still in the index", totals.ghost()),
          part("stale", "the index has text that the record no longer has", totals.stale()),
          new Part("missing", "in the source, not in the index", totals.missing(), null),
          part("unsure", "could not be compared, and is never removed", totals.unsure()),
          part(
              "current",
              totals.comparedText()
                  ? "all of its text is still in the record"
                  : "still in the source; its text was not compared",
              totals.current()));
    }
    AuditReport.Faults faults =
        Objects.requireNonNullElse(report.managed(), new AuditReport.Faults(0, 0, 0, false));
    return List.of(
        new Part("ghost", "deleted, still in the sink", report.ghosts(), null),
        new Part("stale", "the sink has another revision", faults.outdated(), null),
        new Part("missing", "live, but not in the sink", faults.missing(), null),
        new Part("unsure", "on its way to the sink", faults.pending(), null),
        new Part(
            "current",
            "as the ledger has it",
            Math.max(0, report.stored() - report.ghosts() - faults.outdated()),
            null));
  }

  /** These records are also among the {@link #parts}. */
  public Part duplicated() {
    AuditReport.Totals totals = report.totals();
    return part(
        "duplicated",
        "has surplus copies of a row",
        totals == null ? new AuditReport.Tally(0, 0) : totals.duplicated());
  }

  private static Part part(String name, String meaning, AuditReport.Tally tally) {
    return new Part(name, meaning, tally.records(), tally.rows());
  }

  private long records(String name) {
    return parts().stream().filter(part -> part.name().equals(name)).mapToLong(Part::records).sum();
  }

  public boolean isClean() {
    return report.status() == AuditReport.Status.OK && !report.needsPerson();
  }

  public String verdict() {
    List<String> faults = new ArrayList<>();
    if (records("ghost") > 0) {
      faults.add(count(records("ghost"), "deleted record"));
    }
    if (records("stale") > 0) {
      faults.add("old text of " + count(records("stale"), "edited record"));
    }
    String found = String.join(" and ", faults);
    if (report.needsPerson()) {
      return !faults.isEmpty()
          ? (removedRows() > 0 ? "Only partly fixed: the index served " : "The index still serves ")
              + found
              + "."
          : report.status() == AuditReport.Status.HALTED
              ? "The audit halted, so the index is not known to be clean."
              : "The index lacks records.";
    }
    if (!isClean()) {
      return (faults.isEmpty() ? "" : "Removed " + found + ". ")
          + "The audit is incomplete, so the index is not known to be clean.";
    }
    String unsure =
        records("unsure") == 0
            ? ""
            : " " + count(records("unsure"), "record") + " could not be compared.";
    boolean comparedText = report.totals() == null || report.totals().comparedText();
    return (!faults.isEmpty()
            ? "Removed " + found + "."
            : comparedText
                ? "No deleted record or old text was found."
                : "No deleted record was found. Text was not compared.")
        + unsure;
  }

  private long removedRows() {
    AuditReport.Fix fix = report.fix();
    return fix == null ? 0 : fix.ghost().rows() + fix.stale().rows() + fix.duplicated().rows();
  }

  /** A sentence, and the command that goes with it or an empty text. */
  public record Step(String text, String command) {}

  public List<Step> nextSteps(boolean fixing) {
    List<Step> steps = new ArrayList<>();
    AuditReport.Fix fix = report.fix();
    if (fix != null && fix.id() != null) {
      steps.add(
          new Step(
              "Removed "
                  + count(removedRows(), "row")
                  + ", and saved them in this folder's ledger"
                  + (fix.undoUntil() == null ? "" : " until " + Terminal.text(fix.undoUntil()))
                  + ". To put them back:",
              "staygone audit " + options + " --undo"));
    }
    if (!fixing
        && report.status() != AuditReport.Status.HALTED
        && (report.needsPerson() || duplicated().records() > 0)) {
      steps.add(
          readOnly == null
              ? new Step(
                  "Nothing was changed. To repair it, add --fix.",
                  "staygone audit " + options + " --fix")
              : new Step(
                  "Nothing was changed, and --fix cannot write to the store at this address. "
                      + readOnly.nextStep(),
                  ""));
    }
    long again = records("stale") + records("missing");
    if (report.totals() != null && again > 0) {
      steps.add(
          new Step(
              "Have your pipeline index the " + count(again, "stale or missing record") + " again.",
              ""));
    }
    if (readOnly == null
        && options.startsWith("--from")
        && records("ghost") + records("stale") > 0) {
      steps.add(new Step("To keep it clean from now on:", "staygone adopt " + options));
    }
    return steps;
  }
}
