package dev.staygone.simulator.races;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.processing.ContentProcessor;
import dev.staygone.simulator.SeededRandom;
import dev.staygone.spi.Body;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import java.util.List;
import java.util.Map;

/** A record's content. Its text names the record and the version, so a copy shows its age. */
record SimContent(String text, Readers readers) {
  static final String READER = "ann";

  private static final String BROKEN = " broken";
  private static final List<Readers> READERS =
      List.of(Readers.only(READER, "bob"), Readers.only(READER), Readers.only("bob"));

  static SimContent random(SeededRandom random, String id, long version) {
    return new SimContent(
        id + "@" + version + (random.chance(0.05) ? BROKEN : ""),
        random.chance(0.6) ? Readers.EVERYONE : random.pick(READERS));
  }

  static ContentProcessor.Result process(Body body) {
    String text = textOf(body);
    return text.endsWith(BROKEN)
        ? new ContentProcessor.Unprocessable("It is broken.")
        : new ContentProcessor.Chunks(List.of(text));
  }

  static String textOf(Body body) {
    return body instanceof Body.Document document
        ? new String(document.bytes(), UTF_8)
        : ((Body.Text) body).text();
  }

  boolean isBroken() {
    return text.endsWith(BROKEN);
  }

  /** Half of all pages are documents, whose parsed text goes through the cache. */
  RecordContent picture() {
    return text.hashCode() % 2 == 0
        ? RecordContent.ofText(text)
        : new RecordContent("", new Body.Document("page.pdf", text.getBytes(UTF_8)), Map.of());
  }

  @Override
  public String toString() {
    return text + (readers.principals() == null ? "" : " for " + readers.principals());
  }
}
