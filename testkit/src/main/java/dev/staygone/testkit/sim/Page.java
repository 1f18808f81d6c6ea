package dev.staygone.testkit.sim;

import dev.staygone.spi.Content;
import dev.staygone.spi.Picture;
import dev.staygone.spi.Processor;
import dev.staygone.spi.Readers;
import java.util.List;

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
    String text = ((Content.Text) content).text();
    return text.endsWith(BROKEN)
        ? new Processor.Unprocessable("It is broken.")
        : new Processor.Chunks(List.of(text));
  }

  boolean isBroken() {
    return text.endsWith(BROKEN);
  }

  Picture picture() {
    return Picture.ofText(text);
  }

  @Override
  public String toString() {
    return text + (readers.principals() == null ? "" : " for " + readers.principals());
  }
}
