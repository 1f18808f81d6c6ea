package dev.staygone.sinks.lucene;

import static dev.staygone.sinks.lucene.LuceneStore.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Readers;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.Sink.Match;
import dev.staygone.spi.Sink.Put;
import dev.staygone.spi.Sink.Remove;
import dev.staygone.spi.Sink.Revision;
import dev.staygone.spi.VectorSpace;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.lucene.index.DocValuesType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LuceneVectorTest {
  @TempDir Path folder;

  @Test
  void eachRecordIsOfferedOnceWithItsNearestChunkAndNoneBelowTheFloor() {
    Sink sink = open(new VectorSpace("m", 2));
    sink.apply(
        List.of(
            put(1, 1, new float[] {1, 1}, new float[] {5, 0}),
            put(2, 2, new float[] {2, 1}),
            put(3, 3, new float[] {1, 9}, new float[] {-1, 0}, new float[] {0, 0}),
            put(4, 4, new float[] {1, 0})));
    sink.apply(List.of(new Remove(key(4), 5)));

    assertThat(near(sink, new float[] {1, 0}))
        .extracting(Match::text)
        .containsExactly("chunk 1.1", "chunk 2.0");
  }

  @Test
  void cosinesOfLongVectorsSurviveStorageAndMerges() {
    Sink sink = open(new VectorSpace("large", 16_000));
    Random random = new Random(1);
    float[] query = new float[16_000];
    IntStream.range(0, query.length).forEach(i -> query[i] = (float) random.nextGaussian());
    for (int record = 0; record < 15; record++) {
      float[] vector = query.clone();
      for (int i = 0; i < vector.length; i++) {
        vector[i] += (float) (random.nextGaussian() * record / 10);
      }
      sink.apply(List.of(put(record, record + 1, vector)));
    }

    List<Match> found = near(sink, query);

    assertThat(found).hasSize(15);
    assertThat(found.get(0).score()).isCloseTo(1, within(1e-4f));
    // Noise as long as the query itself leaves an angle of 45 degrees.
    assertThat(found.get(10).text()).isEqualTo("chunk 10.0");
    assertThat(found.get(10).score()).isCloseTo(0.707f, within(0.03f));
  }

  @Test
  void vectorsOfAnotherModelAreNeverComparedAndTheirTextIsStillFound() {
    open(new VectorSpace("old", 2))
        .apply(List.of(put(1, 1, new float[] {1, 0}), put(2, 2, new float[] {1, 0})));
    assertThat(near(open(new VectorSpace("same size", 2)), new float[] {1, 0})).isEmpty();

    Sink changed = open(new VectorSpace("new", 3));
    changed.apply(List.of(put(2, 3, new float[] {1, 0, 0})));

    assertThat(near(changed, new float[] {1, 0, 0})).extracting(Match::key).containsExactly(key(2));
    assertThat(LuceneStore.search(changed, "chunk")).hasSize(2);
  }

  @Test
  void aRowKeepsItsVectorAsTheFirstReleaseDid() {
    var field = new Vectors(new VectorSpace("m", 2)).field(new float[] {0, -3});

    assertThat(field.name()).isEqualTo("vector m/2");
    assertThat(field.fieldType().docValuesType()).isEqualTo(DocValuesType.BINARY);
    assertThat(field.binaryValue().bytes).isEqualTo(HexFormat.of().parseHex("008142fe0000"));
  }

  private Sink open(VectorSpace space) {
    Sink sink =
        new LuceneSinkType()
            .open(
                "index",
                Settings.of("", Map.of(), folder),
                new ConnectorContext(folder, Clock.systemUTC(), space));
    sink.claim(LuceneStore.LEDGER);
    return sink;
  }

  private static Put put(long record, long fence, float[]... vectors) {
    List<String> chunks =
        IntStream.range(0, vectors.length).mapToObj(i -> "chunk " + record + "." + i).toList();
    return new Put(
        key(record),
        fence,
        new Revision("wiki", "id" + record, fence, "", chunks, Readers.EVERYONE, List.of(vectors)));
  }

  private static List<Match> near(Sink sink, float[] query) {
    List<Match> matches = new ArrayList<>();
    sink.vectorIndex().orElseThrow().search(query, 0.3f, matches::add);
    return matches;
  }
}
