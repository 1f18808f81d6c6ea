package dev.staygone.testkit.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Content;
import dev.staygone.spi.Picture;
import dev.staygone.spi.Processor;
import dev.staygone.spi.Readers;
import java.util.List;
import java.util.Map;

/** A record's content. Its text names the record and the version, so a copy shows its age. */
record Page(String text, Readers readers) {
  static final String READER = "ann";

  private static final String BROKEN = " broken";
  private static final List<Readers> READERS =
      List.of(Readers.only(READER, "bob"), Readers.only(READER), Readers.only("bob"));

  static Page random(Dice dice, String id, long version) {
    return new Page(
        id + "@" + version + (dice.chance(0.05) ? BROKEN : ""),
        dice.chance(0.6) ? Readers.EVERYONE : dice.pick(READERS));
  }

  static Processor.Result process(Content content) {
    String text = textOf(content);
    return text.endsWith(BROKEN)
        ? new Processor.Unprocessable("It is broken.")
        : new Processor.Chunks(List.of(text));
  }

  static String textOf(Content content) {
    return content instanceof Content.Document document
        ? new String(document.bytes(), UTF_8)
        : ((Content.Text) content).text();
  }

  boolean isBroken() {
    return text.endsWith(BROKEN);
  }

  /** Half of all pages are documents, whose parsed text goes through the cache. */
  Picture picture() {
    return text.hashCode() % 2 == 0
        ? Picture.ofText(text)
        : new Picture("", new Content.Document("page.pdf", text.getBytes(UTF_8)), Map.of());
  }

  @Override
  public String toString() {
    return text + (readers.principals() == null ? "" : " for " + readers.principals());
  }
}
