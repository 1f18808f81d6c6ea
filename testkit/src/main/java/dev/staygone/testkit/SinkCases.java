package dev.staygone.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import dev.staygone.spi.Sink;
import dev.staygone.spi.Sink.Change;
import dev.staygone.spi.Sink.Put;
import dev.staygone.spi.Sink.Remove;
import dev.staygone.spi.Sink.Revision;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each case of {@link SinkContract} a new store, and a sink that has claimed it. */
@SuppressWarnings("NullAway.Init") // JUnit fills the fields before each test.
abstract class SinkCases {
  static final String LEDGER = "ledger-one";

  SinkFixture store;
  Sink sink;
  String identity;

  private final Supplier<SinkFixture> fixtures;

  SinkCases(Supplier<SinkFixture> fixtures) {
    this.fixtures = fixtures;
  }

  @BeforeEach
  final void claimStore() {
    store = fixtures.get();
    sink = store.open();
    identity = sink.claim(LEDGER);
  }

  @AfterEach
  final void closeStore() {
    // A test whose server is missing was skipped before it had one.
    if (store == null) {
      return;
    }
    try {
      sink.close();
    } finally {
      store.close();
    }
  }

  void apply(Change... changes) {
    assertThat(sink.apply(Stream.of(changes).map(this::embedded).toList()))
        .as("keys that failed")
        .isEmpty();
  }

  Change embedded(Change change) {
    if (!(change instanceof Put put) || !sink.takesVectors()) {
      return change;
    }
    Revision plain = put.revision();
    return new Put(
        put.key(),
        put.fence(),
        new Revision(
            plain.source(),
            plain.id(),
            plain.number(),
            plain.title(),
            plain.chunks(),
            plain.readers(),
            plain.chunks().stream().map(SinkCases::vectorOf).toList(),
            plain.fields(),
            plain.places()));
  }

  /** Of length 1, since a store may normalise it. */
  static float[] vectorOf(String text) {
    float sine = (float) Math.sin(text.hashCode());
    float cosine = (float) Math.cos(text.hashCode());
    return new float[] {0.6f * sine, 0.6f * cosine, 0.8f * sine, -0.8f * cosine};
  }

  String restart() {
    sink.close();
    sink = store.open();
    return sink.claim(LEDGER);
  }

  List<String> chunks(String id) {
    return store.chunks(key("wiki", id));
  }

  static Put put(String id, long fence, String... chunks) {
    return new Put(
        key("wiki", id),
        fence,
        new Revision("wiki", id, fence, "A title", List.of(chunks), Readers.EVERYONE));
  }

  static Remove remove(String id, long fence) {
    return new Remove(key("wiki", id), fence);
  }

  static Hash key(String source, String id) {
    UUID digest = UUID.nameUUIDFromBytes((source + "/" + id).getBytes(StandardCharsets.UTF_8));
    return new Hash(digest.getMostSignificantBits(), digest.getLeastSignificantBits());
  }
}
