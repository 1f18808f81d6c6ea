package dev.staygone.app.cli;

import dev.staygone.review.FieldComparison;
import dev.staygone.review.HaltGroups;
import dev.staygone.review.ReviewDetail;
import dev.staygone.review.ReviewItem;
import java.util.List;

/** A review item's evidence, as text. */
final class DetailText {
  private static final int COLUMN = 38;

  private DetailText() {}

  static void print(ReviewDetail detail, Terminal terminal) {
    ReviewItem item = detail.item();
    terminal.line(item.key(), item.id() == null ? "" : "  " + item.id());
    terminal.line("  ", item.summary());
    terminal.fact("since", item.since());
    if (item.writer() != null) {
      terminal.fact("sent by", item.writer());
    }
    ReviewDetail.HaltEvidence halt = detail.halt();
    if (halt != null) {
      if (halt.groups().by() != HaltGroups.By.NOTHING) {
        terminal.line(
            "Candidates by ", halt.groups().by(), halt.groups().exact() ? "" : ", estimated");
        halt.groups()
            .largest()
            .forEach(
                group ->
                    terminal.fact(
                        group.name(),
                        group.candidates(),
                        group.percent() == null
                            ? ""
                            : ", " + group.percent() + "% of its records"));
      }
      terminal.line("Candidates (", halt.sample().size(), " of ", halt.candidates(), ")");
      halt.sample()
          .forEach(
              one ->
                  terminal.line(
                      "  ",
                      Terminal.pad(one.probed() == null ? "not probed" : one.probed(), 11),
                      one.id()));
    }
    if (detail.incoming() != null) {
      sideBySide(FieldComparison.of(detail), detail.guarded() ? "table" : "ledger", terminal);
    }
    terminal.line("staygone review approve ", detail.keyAsShown());
    terminal.line("  ", detail.ifApproved());
    terminal.line("staygone review dismiss ", detail.keyAsShown());
    terminal.line("  ", detail.ifDismissed());
  }

  private static void sideBySide(List<FieldComparison> rows, String other, Terminal terminal) {
    terminal.line();
    terminal.fact("", Terminal.pad("incoming", COLUMN), "  ", other);
    rows.forEach(
        row ->
            terminal.fact(
                (row.differs() ? "* " : "  ") + row.name(),
                Terminal.pad(Terminal.excerpt(row.incoming(), COLUMN), COLUMN),
                "  ",
                Terminal.excerpt(row.ledger(), COLUMN)));
    terminal.line("  * differs. --json gives longer values.");
    terminal.line();
  }
}
