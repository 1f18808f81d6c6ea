package dev.staygone.audit.text;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.staygone.audit.text.RecordText.Match;
import dev.staygone.processing.ContentProcessor;
import dev.staygone.spi.Body;
import dev.staygone.spi.Problem;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class RecordTextTest {
  private static final String PAGE =
      """
      # Leave policy

      Staff get 25 days a year. See the [travel page](https://example.com/travel) for **more**.

      ## Carrying over

      Unused days carry over until March, if a manager agrees. The balance may fall to -5 days.

      1. Ask your manager at the café.
      2. Record 1.5 days in the portal.

      ## Contacts

      Owner: Ann Example
      Write to the people team about unused days, or ask your manager.
      """;
  private static final String PRICES =
      "name,price,note\nWidget,10.50,\"small, blue\"\nGadget,20,\nGizmo,20,large\n";
  private static final String FAQ =
      """
      {"faq": {"leave": {"id": 1, "q": "How many days?", "a": "You get 25 days.\\nAsk at the caf\u00e9."},
               "pay": {"id": 25, "q": "When is pay day?", "a": "It is on the last Friday of the month."}}}
      """;
  private static final String EXTRACTED =
      "The office opens at nine and closes at five on weekdays. Visitors must sign the register at the front desk.";

  private static RecordText file(String name, String text) {
    return RecordText.of(
        new Body.Document(name, text.getBytes(StandardCharsets.UTF_8)),
        body -> new ContentProcessor.Chunks(List.of(text)));
  }

  @Test
  void overlapsAndRepeatedHeadersAreNoPartOfTheText() {
    List<String> chunks = List.of("Part | Weight\nanchor | 12 kg", "Part | Weight\nrope | 3 kg");
    RecordText record =
        RecordText.of(
            new Body.Document("a.docx", new byte[1]),
            body -> new ContentProcessor.Chunks(chunks, List.of(), List.of(0, 14), ""));

    expect(Match.CURRENT, record, "Part Weight anchor 12 kg rope 3 kg");
    assertEquals(1, record.occurrences("Part Weight"));
  }

  private static void expect(Match expected, RecordText record, String... chunks) {
    for (String chunk : chunks) {
      assertEquals(expected, record.match(chunk), chunk);
    }
  }

  @Test
  void everyCutOfTheTextIsCurrent() {
    for (Map.Entry<String, String> file :
        Map.of("a.md", PAGE, "a.csv", PRICES, "a.json", FAQ).entrySet()) {
      String text = file.getValue();
      RecordText record = file(file.getKey(), text);
      for (int from = 0; from + 40 <= text.length(); from++) {
        expect(
            Match.CURRENT,
            record,
            text.substring(from, from + 40),
            "\ufffd" + text.substring(from, from + 23) + "\ufffd");
      }
    }
  }

  @Test
  void whatLoadersAddAndDropIsCurrent() {
    expect(
        Match.CURRENT,
        file("hr/leave.md", PAGE),
        "Staff get 25 days a year.  \nSee the travel page for more.  \nUnused days carry over",
        "Leave policy Contacts\nOwner: Ann Example",
        "Leave policy > Carrying over\n\nThe balance may fall to -5 days.",
        "file_path: /srv/hr/leave.md\n\nUnused days carry over until March",
        "passage: Unused days carry over until March",
        "file_path: /srv/hr/leave.md\n\n## Contacts",
        "Unused days carry over until March\n\nSource: hr/leave.md",
        "Ask your manager at the cafe\u0301. Record 1.5 days in the portal.");
  }

  @Test
  void anyOneWordThatIsChangedAddedOrRemovedIsStale() {
    for (MatchResult word : Pattern.compile("[\\p{L}\\d]+").matcher(PAGE).results().toList()) {
      for (String edit : List.of("zebra", "manager", "", "zebra " + word.group())) {
        String edited = PAGE.substring(0, word.start()) + edit + PAGE.substring(word.end());
        if (!edited.equals(PAGE)) {
          assertEquals(Match.STALE, file("a.md", edited).match(PAGE), edited);
        }
      }
    }
  }

  @Test
  void numbersAndEndsAreComparedWhereACutIsRuledOut() {
    expect(
        Match.STALE,
        file("a.md", PAGE),
        "The balance may fall to 5 days.",
        "Record 15 days in the portal.",
        "Staff get 2.",
        "Write to the people.");
  }

  @Test
  void aRewrittenOrEmptiedFileIsStale() {
    expect(Match.STALE, file("a.md", "Nothing of the kind is left here."), PAGE);
    expect(Match.STALE, file("a.md", ""), PAGE);
    expect(
        Match.STALE,
        file("a.md", PAGE),
        "Bob knows the combination of the safe.\n\nUnused days carry over until March");
  }

  @Test
  void whatCannotBeComparedIsUnsure() {
    expect(
        Match.UNSURE,
        file("a.md", PAGE),
        " ",
        "This document describes holiday entitlements.",
        "Each year staff get days of leave, and unused ones carry into March when the manager agrees.",
        "Department: Human Resources\n\nUnused days carry over until March",
        "Ask your manager at the caf\u00c3\u00a9 today");
    expect(Match.UNSURE, file("scan.pdf", ""), PAGE);
    expect(
        Match.UNSURE,
        RecordText.of(
            new Body.Unusable("Too large."), body -> new ContentProcessor.Unprocessable("No.")),
        PAGE);
    expect(
        Match.UNSURE,
        RecordText.of(
            new Body.Document("a.pdf", new byte[9]),
            body -> {
              throw Problem.failed("No parser.", "Retry.");
            }),
        PAGE);
  }

  @Test
  void htmlIsComparedRawStrippedOrAsMarkdown() {
    RecordText page =
        file(
            "a.html",
            "<html><title>Caf&eacute;</title><script>var x = 1;</script><h1>Menu</h1><p>Tea &amp; cake cost <a href=\"/p\">4 euros</a>.</p>"
                + "<nav>Home</nav><ol><li>Order</li><li>Pay at the till</li></ol></html>");
    expect(
        Match.CURRENT,
        page,
        "CaféMenuTea & cake cost 4 euros.HomeOrder",
        "ref=\"/p\">4 euros</a>.</p><na",
        "# Menu\n\nTea & cake cost [4 euros](/p).\n\n1. Order\n2. Pay at the till");
    expect(
        Match.STALE,
        page,
        "Menu\nTea & cake cost 5 euros.\nOrder",
        "<p>Tea &amp; cake cost <a href=\"/old\">4 euros</a>");
  }

  @Test
  void csvRowsAreComparedRowByRow() {
    RecordText prices = file("a.csv", PRICES);
    expect(
        Match.CURRENT,
        prices,
        "name: Widget\nprice: 10.50\nnote: small, blue",
        "name: Gizmo\nnote: large",
        "Widget, 10.5, small, blue\nGadget, 20.0, nan",
        "name,price,note\nGizmo,20,large");
    expect(
        Match.STALE,
        prices,
        "name: Widget\nprice: 20\nnote: small, blue",
        "name: Doodad\nprice: 20\nnote: large",
        "name: Widget\nprice: 10.50\nnote: small",
        "Gadget, 30, nan\nGizmo, 20, large");
    expect(Match.UNSURE, prices, "The product Widget costs 10.50 dollars.", "Gizmo large");
  }

  @Test
  void jsonIsComparedWithOrWithoutItsKeys() {
    RecordText faq = file("a.json", FAQ);
    expect(
        Match.CURRENT,
        faq,
        "You get 25 days.\nAsk at the café.",
        "{\"a\": \"You get 25 days.\\nAsk at the caf\\u00e9.\"}",
        "{\"faq\": {\"pay\": {\"id\": 25, \"q\": \"When is pay day?\"}}}",
        "How many days?\nYou get 25 days.");
    expect(
        Match.STALE,
        faq,
        "It is on the first Friday of the month.",
        "{\"id\": 25, \"q\": \"How many days?\", \"a\": \"You get 25 days.\"}");
    expect(Match.UNSURE, faq, "{\"id\": 25, \"a\": \"It is on the last Friday of the month.\"}");
  }

  @Test
  void onlyALostSentenceMakesAChunkOfAPdfStale() {
    RecordText pdf = file("a.pdf", EXTRACTED);
    expect(
        Match.CURRENT,
        pdf,
        "The o\ufb03ce opens at nine and clo-\nses at five",
        "Visitors must sign the register at the front desk. The office opens at nine and closes");
    expect(
        Match.UNSURE,
        pdf,
        "The o ce opens at nine and closes at ve on weekdays.\nPage 3 of 9\nVisitors must sign the register",
        "Words that a scanner read from a picture.");
    expect(
        Match.STALE,
        pdf,
        "closes at five on weekdays. Ann Example holds the code 4711. Visitors must sign the register");
  }

  @Test
  void noChunkIsStaleWhereTheParserMayHaveLeftTextOut() {
    RecordText slides =
        RecordText.of(
            new Body.Document("a.pptx", new byte[9]),
            body ->
                new ContentProcessor.Chunks(List.of(EXTRACTED), List.of(), List.of(), "", true));
    String withHiddenSlide =
        "closes at five on weekdays. The side door has the code 4711. Visitors must sign the register";

    expect(Match.CURRENT, slides, "The office opens at nine and closes at five");
    expect(Match.UNSURE, slides, withHiddenSlide);
    assertEquals(false, slides.lacksPassageOf(withHiddenSlide));
    expect(Match.STALE, file("a.pdf", EXTRACTED), withHiddenSlide);
  }

  @Test
  void mailUnderAnotherNameIsNeverStale() {
    expect(
        Match.UNSURE,
        file("a.txt", "MIME-Version: 1.0\n\nQSBkZWNvZGVkIGxpbmUu"),
        "A decoded line.");
  }

  @Test
  void countsHowOftenAChunkOccurs() {
    RecordText record =
        file("a.md", "Once only.\n\nSaid [twice](a) here.\n\nSaid [twice](b) here.");
    assertEquals(
        List.of(1, 2, 0, Integer.MAX_VALUE),
        Stream.of("Once only.", "Said twice here.", "Once more only.", "---")
            .map(record::occurrences)
            .toList());
  }

  @Test
  @Timeout(20)
  void aLongRepetitiveRecordIsComparedInLinearTime() {
    List<String> lines =
        IntStream.range(0, 10_000)
            .mapToObj(n -> "Entry " + n + " is reviewed by its owner <!-- [( every year.")
            .toList();
    RecordText record = file("a.txt", String.join("\n", lines));
    lines.forEach(line -> expect(Match.CURRENT, record, line));
    expect(Match.STALE, record, lines.get(5000).replace("owner", "author"));
  }
}
