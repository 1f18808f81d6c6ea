package dev.staygone.app.cli;

import dev.staygone.review.Detail;
import dev.staygone.review.Item;
import dev.staygone.review.PictureView;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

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
      sideBySide(
          facts(detail.incoming()),
          detail.ledger() == null ? Map.of("state", "no record") : facts(detail.ledger()),
          screen);
    }
    screen.line("staygone review approve ", item.key());
    screen.line("  ", detail.ifApproved());
    screen.line("staygone review dismiss ", item.key());
    screen.line("  ", detail.ifDismissed());
  }

  private static void sideBySide(
      Map<String, String> incoming, Map<String, String> ledger, Screen screen) {
    screen.line();
    screen.fact("", Screen.pad("incoming", COLUMN), "  ledger");
    Stream.concat(incoming.keySet().stream(), ledger.keySet().stream())
        .distinct()
        .forEach(
            name -> {
              String left = incoming.getOrDefault(name, "");
              String right = ledger.getOrDefault(name, "");
              if (!left.isEmpty() || !right.isEmpty()) {
                screen.fact(
                    (left.equals(right) ? "  " : "* ") + name,
                    Screen.pad(Screen.excerpt(left, COLUMN), COLUMN),
                    "  ",
                    Screen.excerpt(right, COLUMN));
              }
            });
    screen.line("  * differs. --json gives longer values.");
    screen.line();
  }

  private static Map<String, String> facts(Detail.Side side) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("state", Screen.text(side.state()));
    facts.put("generation", Screen.text(side.generation()));
    PictureView picture = side.picture();
    if (picture != null) {
      facts.put("title", picture.title());
      facts.put("text", picture.text());
      facts.put("readers", picture.readers() == null ? "everyone" : picture.readers().toString());
      picture.fields().forEach((name, value) -> facts.put("." + name, value));
    }
    return facts;
  }
}
