package dev.staygone.app.cli;

import dev.staygone.review.Comparison;
import dev.staygone.review.Detail;
import dev.staygone.review.HaltGroups;
import dev.staygone.review.Item;
import java.util.List;

/** A review item's evidence, as text. */
final class DetailText {
  private static final int COLUMN = 38;

  private DetailText() {}

  static void print(Detail detail, Screen screen) {
    Item item = detail.item();
    screen.line(item.key(), item.id() == null ? "" : "  " + item.id());
    screen.line("  ", item.summary());
    screen.fact("since", item.since());
    if (item.writer() != null) {
      screen.fact("sent by", item.writer());
    }
    Detail.HaltEvidence halt = detail.halt();
    if (halt != null) {
      if (halt.groups().by() != HaltGroups.By.NOTHING) {
        screen.line(
            "Candidates by ", halt.groups().by(), halt.groups().exact() ? "" : ", estimated");
        halt.groups()
            .largest()
            .forEach(
                group ->
                    screen.fact(
                        group.name(),
                        group.candidates(),
                        group.percent() == null
                            ? ""
                            : ", " + group.percent() + "% of its records"));
      }
      screen.line("Candidates (", halt.sample().size(), " of ", halt.candidates(), ")");
      halt.sample()
          .forEach(
              one ->
                  screen.line(
                      "  ",
                      Screen.pad(one.probed() == null ? "not probed" : one.probed(), 11),
                      one.id()));
    }
    if (detail.incoming() != null) {
      sideBySide(Comparison.of(detail), screen);
    }
    screen.line("staygone review approve ", detail.keyAsShown());
    screen.line("  ", detail.ifApproved());
    screen.line("staygone review dismiss ", detail.keyAsShown());
    screen.line("  ", detail.ifDismissed());
  }

  private static void sideBySide(List<Comparison> rows, Screen screen) {
    screen.line();
    screen.fact("", Screen.pad("incoming", COLUMN), "  ledger");
    rows.forEach(
        row ->
            screen.fact(
                (row.differs() ? "* " : "  ") + row.name(),
                Screen.pad(Screen.excerpt(row.incoming(), COLUMN), COLUMN),
                "  ",
                Screen.excerpt(row.ledger(), COLUMN)));
    screen.line("  * differs. --json gives longer values.");
    screen.line();
  }
}
