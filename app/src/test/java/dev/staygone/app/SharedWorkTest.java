package dev.staygone.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.deliver.Delivery;
import dev.staygone.deliver.RegisteredSink;
import dev.staygone.engine.Engine;
import dev.staygone.fixtures.FakeEmbeddings;
import dev.staygone.processing.ContentProcessor;
import dev.staygone.processing.Embedder;
import dev.staygone.sinks.lucene.LuceneSinkType;
import dev.staygone.spi.Body;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Delivery with a parser that counts, and sinks with and without vectors. */
class SharedWorkTest {
  @RegisterExtension final Home home = new Home();
  private final AtomicInteger parses = new AtomicInteger();
  private final ContentProcessor parser =
      body -> {
        parses.incrementAndGet();
        return new ContentProcessor.Chunks(
            List.of(new String(((Body.Document) body).bytes(), UTF_8)));
      };

  @Test
  void documentIsParsedOnceForTwoRecordsTwoSinksAndARestore() {
    Engine engine = loaded();
    Delivery delivery =
        delivery(engine, null, sink(engine, "one", null), sink(engine, "two", null));
    assertThat(delivery.everything().sinks().values())
        .extracting(Delivery.SinkReport::delivered)
        .containsExactly(2L, 2L);

    home.json(0, "delete", "docs", "a.html");
    home.json(0, "delete", "docs", "b.html");
    delivery.everything();
    home.json(0, "restore", "docs", "a.html");

    assertThat(delivery.everything().sinks().values())
        .extracting(Delivery.SinkReport::delivered)
        .containsExactly(1L, 1L);
    assertThat(parses).hasValue(1);
  }

  @Test
  void outageStallsNoSinkThatTakesNoVectors() {
    FakeEmbeddings service = home.own(new FakeEmbeddings(8));
    service.refuse("", 503);
    Engine engine = loaded(service.yaml("m", 8, 8));
    Embedder embedder = engine.delivery().embedder().orElseThrow();
    Delivery delivery =
        delivery(
            engine,
            embedder,
            sink(engine, "plain", null),
            sink(engine, "vectors", embedder.space()));

    delivery.checkVectorSizes();
    Delivery.Report report = delivery.everything();

    assertThat(report.sinks().get("plain")).isEqualTo(new Delivery.SinkReport(2, null));
    assertThat(report.sinks().get("vectors").problem().cause()).contains("status 503");
    assertThat(report.deadLetters().get("docs")).isZero();
  }

  @Test
  void storeOfAnotherSizeIsRefusedAndOneThatIsDownIsNot() {
    Engine engine = loaded(home.own(new FakeEmbeddings(8)).yaml("m", 8, 8));
    Embedder embedder = engine.delivery().embedder().orElseThrow();
    Problem wrongSize = Problem.badInput("It holds 4 dimensions, not 8.", "");
    RegisteredSink down =
        RegisteredSink.register(
            engine.ledger(), "down", new Refusing(Problem.failed("It is down.", "")));
    RegisteredSink wrong =
        RegisteredSink.register(engine.ledger(), "wrong", new Refusing(wrongSize));

    assertThatThrownBy(delivery(engine, embedder, down, wrong)::checkVectorSizes)
        .isSameAs(wrongSize);
  }

  private record Refusing(Problem problem) implements Sink {
    @Override
    public String claim(String ledgerId) {
      throw problem;
    }

    @Override
    public Set<Hash> apply(List<Change> changes) {
      throw problem;
    }

    @Override
    public boolean takesVectors() {
      return true;
    }
  }

  private Engine loaded(String... lines) {
    home.write("docs/a.html", "<p>same</p>");
    home.write("docs/b.html", "<p>same</p>");
    home.configure(
        "sources: {docs: {type: folder, path: docs}}", "sinks: {}", String.join("\n", lines));
    home.json(0, "sync");
    return home.open().engine();
  }

  private RegisteredSink sink(Engine engine, String name, VectorSpace space) {
    Sink sink =
        new LuceneSinkType()
            .open(
                name,
                Settings.of("", Map.of(), home.folder),
                new ConnectorContext(home.folder, home.clock, space));
    return RegisteredSink.register(engine.ledger(), name, sink);
  }

  private Delivery delivery(Engine engine, Embedder embedder, RegisteredSink... sinks) {
    return new Delivery(engine.ledger(), List.of(sinks), parser, embedder, engine.workspace());
  }
}
