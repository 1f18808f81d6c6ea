package dev.staygone.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.config.Config;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import dev.staygone.testkit.SourceFixture;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Takes a source through the whole product, and reads the index itself to see that it ends equal to
 * the source. A connector's test extends it with its fixture and its config.
 */
public abstract class MirrorContract {
  protected static final String SOURCE = "source";
  private static final String FILLER = "Some words that only take up room. ".repeat(400);

  @RegisterExtension protected final Home home = new Home();

  /** Each record's words. No word is used twice, so each stands for one part of one revision. */
  private final Map<String, List<String>> truth = new TreeMap<>();

  private final List<String> words = new ArrayList<>();
  private SourceFixture fixture;

  /**
   * Returns an empty system. The commands open sources of their own on it, from {@link #config}.
   */
  protected abstract SourceFixture open() throws Exception;

  /**
   * The entry under {@code sources} for the system that {@link #open} has just returned, on one
   * line, as in {@code {type: folder, path: docs}}. Restored records must return without review.
   */
  protected abstract String config() throws Exception;

  @BeforeEach
  final void load() throws Exception {
    fixture = home.own(open());
    home.configure("sources: {" + SOURCE + ": " + config() + "}");
    for (int i = 10; i < 22; i++) {
      put("r" + i);
    }
    assertThat(run("sync").get("applied").asInt()).isEqualTo(truth.size());
    assertIndexEqualsSource();
  }

  @Test
  protected final void createsEditsShortensDeletesAndRestores() throws Exception {
    put("created");
    put("r10");
    List<String> ends = List.of(newWord(), newWord());
    fixture.put("r11", ends.get(0) + " " + FILLER + ends.get(1));
    truth.put("r11", ends);
    run(
        offers(SourceFixture.Capability.FEED) || offers(SourceFixture.Capability.CHANGE_LIST)
            ? "sync"
            : "reconcile");
    assertIndexEqualsSource();

    put("r11");
    List<String> removed = remove("r12");
    // No pass is due, so a source with a signal of its own must show the deletion by that alone.
    assertThat(run(hasDeletionSignal() ? "sync" : "reconcile").get("deleted").asInt()).isOne();
    run("reconcile");
    assertIndexEqualsSource();

    fixture.put("r12", removed.get(0));
    truth.put("r12", removed);
    run(offers(SourceFixture.Capability.FEED) ? "sync" : "reconcile");
    assertIndexEqualsSource();

    JsonNode again = run("reconcile");
    assertThat(again.get("applied").asInt() + again.get("deleted").asInt())
        .as("changes with none at the source")
        .isZero();
  }

  @Test
  protected final void catchesUpOnAnOutageAndOnALostPosition() throws Exception {
    fixture.reachable(false);
    assertThat(home.report(1, "reconcile").get("deleted").asInt()).isZero();
    fixture.reachable(true);
    run("reconcile");
    assertIndexEqualsSource();

    if (offers(SourceFixture.Capability.FEED)) {
      remove("r13");
      put("r14");
      put("unheard");
      fixture.expireFeed();
      assertThat(run("sync").has("reconcile")).as("a pass after the expiry").isTrue();
      assertIndexEqualsSource();

      remove("r15");
      assertThat(run("sync").hasNonNull("reconcile")).as("a pass once the feed is back").isFalse();
      assertIndexEqualsSource();
    }
  }

  private JsonNode run(String command) {
    return home.report(0, command);
  }

  private void put(String id) throws Exception {
    String word = newWord();
    fixture.put(id, word);
    truth.put(id, List.of(word));
  }

  private List<String> remove(String id) throws Exception {
    fixture.remove(id);
    return truth.remove(id);
  }

  private String newWord() {
    String word = "word" + words.size() + "x";
    words.add(word);
    return word;
  }

  private boolean hasDeletionSignal() {
    return offers(SourceFixture.Capability.FEED) || offers(SourceFixture.Capability.TRASH);
  }

  private boolean offers(SourceFixture.Capability capability) {
    return fixture.capabilities().contains(capability);
  }

  private void assertIndexEqualsSource() {
    Map<Hash, String> ids = new HashMap<>();
    Map<String, List<String>> held = new TreeMap<>();
    try (Sink sink =
        Config.read(home.folder.resolve("staygone.yaml"), home.environment, home.clock)
            .sinks()
            .get("index")) {
      sink.inventory()
          .orElseThrow()
          .scan(
              SOURCE,
              stored -> {
                assertThat(stored.whole()).isTrue();
                ids.put(stored.key(), stored.id());
                held.put(stored.id(), new ArrayList<>());
              });
      for (String word : words) {
        sink.keywordIndex()
            .orElseThrow()
            .search(word, match -> held.get(ids.get(match.key())).add(word));
      }
    }
    Map<String, List<String>> expected = new TreeMap<>();
    truth.forEach((name, its) -> expected.put(fixture.idOf(name), its));
    assertThat(held).as("each record's words in the index").isEqualTo(expected);
    assertThat(home.live(SOURCE)).containsExactlyInAnyOrderElementsOf(expected.keySet());
  }
}
