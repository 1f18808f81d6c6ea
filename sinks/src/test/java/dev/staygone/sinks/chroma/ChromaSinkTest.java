package dev.staygone.sinks.chroma;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import dev.staygone.testkit.SinkFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChromaSinkTest {
  private static final Hash KEY = new Hash(1, 2);

  @AutoClose private static OwnServer server;

  private final ChromaFixture store = ChromaFixture.on(server);

  @BeforeAll
  static void startServer(@TempDir Path scratch) throws IOException {
    server = new OwnServer(scratch);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/add", "stale text"})
  void aWriterThatStallsUntilAfterADeletionTakesItsRowsBack(String stallsBefore)
      throws IOException {
    Sink later = claimed(store.open());
    try (ChromaRelay relay = new ChromaRelay(server.url())) {
      Sink stalled = claimed(store.open(Map.of("url", relay.url()), SinkFixture.SPACE));
      relay.before(stallsBefore, () -> later.apply(List.of(new Sink.Remove(KEY, 5))));

      stalled.apply(List.of(put(4, "stale text", Readers.EVERYONE)));
    }

    assertThat(store.chunks(KEY)).isEmpty();
    assertThat(store.fences().rows())
        .extracting(row -> row.metadata().get("fence").asInt())
        .containsExactly(5);
  }

  @Test
  void aStalledDeletionSparesALaterRevision() throws IOException {
    Sink later = claimed(store.open());
    later.apply(List.of(put(1, "first", Readers.EVERYONE)));
    try (ChromaRelay relay = new ChromaRelay(server.url())) {
      Sink stalled = claimed(store.open(Map.of("url", relay.url()), SinkFixture.SPACE));
      relay.before("/add", () -> later.apply(List.of(put(3, "restored", Readers.EVERYONE))));

      stalled.apply(List.of(new Sink.Remove(KEY, 2)));
    }

    assertThat(store.chunks(KEY)).containsExactly("restored");
  }

  @Test
  void aFilterOnReadersFindsOnlyWhatTheyMayReadNow() {
    Sink sink = claimed(store.open());
    sink.apply(List.of(put(1, "text", Readers.only("ann", "bob"))));
    assertThat(readableBy("bob")).isOne();

    sink.apply(List.of(put(2, "text", Readers.only("ann"))));
    assertThat(List.of(readableBy("ann"), readableBy("an"), readableBy("bob")))
        .containsExactly(1, 0, 0);

    sink.apply(List.of(put(3, "text", Readers.NO_ONE)));
    assertThat(readableBy("ann")).isZero();
  }

  @Test
  void someoneElsesCollectionIsRefusedAndLeftAlone() {
    store.rows().create();

    assertThatThrownBy(() -> claimed(store.open()))
        .hasMessageContaining("was not created by Staygone");
    assertThat(store.fences().exists()).isFalse();
  }

  @Test
  void aCollectionOfAnotherSizeStillTakesRemovals() {
    claimed(store.open()).apply(List.of(put(1, "text", Readers.EVERYONE)));
    Sink larger = store.open(Map.of("url", server.url()), new VectorSpace("larger", 8));

    assertThatThrownBy(() -> claimed(larger)).hasCauseInstanceOf(Sink.WrongSize.class);
    larger.apply(List.of(new Sink.Remove(KEY, 2)));

    assertThat(store.chunks(KEY)).isEmpty();
  }

  @Test
  void anErasureStaysPendingWithOrWithoutTheFolder() {
    Sink sink = claimed(store.open());
    sink.apply(List.of(put(1, "text", Readers.EVERYONE)));
    sink.apply(List.of(new Sink.Remove(KEY, 2)));

    ErasableCopy.ReadBack seen = sink.erasableCopy().orElseThrow().verify(Set.of(KEY));
    ErasableCopy.ReadBack unseen =
        store
            .open(Map.of("url", server.url()), SinkFixture.SPACE)
            .erasableCopy()
            .orElseThrow()
            .verify(Set.of(KEY));

    assertThat(List.of(seen, unseen)).noneMatch(ErasableCopy.ReadBack::clean);
    assertThat(seen.verified()).contains("still holds the text of 1 deleted", "new Chroma folder");
    assertThat(unseen.verified()).contains("embeddings_queue", "as the sink's path");
  }

  private int readableBy(String reader) {
    Object filter =
        Map.of(
            "$or", List.of(Map.of("public", true), Map.of("readers", Map.of("$contains", reader))));
    return store.rows().post("get", Map.of("where", filter)).get("ids").size();
  }

  private static Sink claimed(Sink sink) {
    sink.claim("ledger");
    return sink;
  }

  private static Sink.Put put(long fence, String text, Readers readers) {
    return new Sink.Put(
        KEY,
        fence,
        new Sink.Revision(
            "wiki",
            "d",
            fence,
            "Title",
            List.of(text),
            readers,
            List.of(new float[] {1, 0, 0, 0})));
  }
}
