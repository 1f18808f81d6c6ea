package dev.staygone.sinks.lucene;

import static dev.staygone.sinks.lucene.LuceneStore.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import dev.staygone.spi.SearchFilter;
import dev.staygone.spi.Sink;
import dev.staygone.spi.Sink.Change;
import dev.staygone.spi.Sink.Match;
import dev.staygone.spi.Sink.Put;
import dev.staygone.spi.Sink.Remove;
import dev.staygone.spi.Sink.Revision;
import dev.staygone.spi.VectorSpace;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FilterDirectory;
import org.apache.lucene.store.FilterIndexInput;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.IndexOutput;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The limits are lowered, so that a small index has graphs. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LuceneGraphTest {
  private static final int RECORDS = 1500;
  private static final int DIMENSIONS = 16;
  private static final VectorSpace SPACE = new VectorSpace("m", DIMENSIONS);
  private static final Duration NEVER = Duration.ofHours(1);

  /** Builds only on closing, and then everything. */
  private static final GraphLimits EAGER = new GraphLimits(100, 50, 1 << 22, NEVER, NEVER);

  private static final GraphLimits SCAN =
      new GraphLimits(Integer.MAX_VALUE, 50, 1 << 22, NEVER, NEVER);

  private LuceneStore store;
  private WatchedDisk disk;

  @BeforeEach
  void name(@TempDir Path folder) {
    store = new LuceneStore(folder.resolve("index"));
    disk = new WatchedDisk(store.path());
  }

  @Test
  void graphsFindWhatAScanFindsAndReadFarLess() throws IOException {
    load(EAGER, RECORDS);

    assertThat(graphs()).hasSize(1);
    assertThat(recall()).isGreaterThan(0.97);
    disk.vectorsRead = 0;
    near(EAGER, vector(7), 0.3f, SearchFilter.NONE, 5);
    assertThat(disk.vectorsRead).isBetween(10, RECORDS / 2);
  }

  @Test
  void pagingGoesOnToTheFloorWithOneMatchForEachRecord() {
    try (Sink sink = claimed(EAGER)) {
      float[][] crowd =
          IntStream.range(0, 300).mapToObj(i -> nudged(vector(7), i)).toArray(float[][]::new);
      sink.apply(
          Stream.concat(records(0, RECORDS).stream(), Stream.of(put(RECORDS, crowd))).toList());
    }

    for (float floor : new float[] {0, 0.6f}) {
      List<Match> all = near(EAGER, vector(7), floor, SearchFilter.NONE, Integer.MAX_VALUE);
      assertThat(all).allMatch(match -> match.score() >= floor);
      assertThat(keys(all))
          .containsExactlyInAnyOrderElementsOf(
              keys(near(SCAN, vector(7), floor, SearchFilter.NONE, Integer.MAX_VALUE)));
    }
  }

  @Test
  void filtersAndDeletionsHoldInsideTheSearch() {
    load(EAGER, RECORDS);
    try (Sink sink = claimed(EAGER)) {
      sink.apply(List.of(new Remove(key(8), 2)));
    }

    disk.vectorsRead = 0;
    List<Match> most = near(EAGER, vector(8), 0.1f, readerIn("most"), 10);
    assertThat(disk.vectorsRead).isPositive();
    assertThat(most).hasSize(10).noneMatch(match -> match.text().endsWith("9"));
    assertThat(keys(most)).doesNotContain(key(8));

    // A tenth is above the number of rows that are always scanned.
    List<Match> few = near(EAGER, vector(8), 0.1f, readerIn("few"), Integer.MAX_VALUE);
    assertThat(few)
        .isNotEmpty()
        .isEqualTo(
            near(SCAN, vector(8), 0.1f, SearchFilter.NONE, Integer.MAX_VALUE).stream()
                .filter(match -> match.text().endsWith("9"))
                .toList());
  }

  @Test
  void equalAndZeroVectorsHideNothing() {
    try (Sink sink = claimed(EAGER)) {
      List<Change> changes = new ArrayList<>(records(0, RECORDS));
      for (int i = 0; i < 200; i++) {
        changes.add(put(RECORDS + i, vector(7), new float[DIMENSIONS]));
      }
      sink.apply(changes);
    }

    assertThat(near(EAGER, vector(7), 0.999f, SearchFilter.NONE, 1000)).hasSize(201);
    assertThat(near(EAGER, new float[DIMENSIONS], 0, SearchFilter.NONE, 1000)).isEmpty();
    assertThat(recall()).isGreaterThan(0.97);
  }

  @Test
  void aSmallHeapMakesSeveralGraphs() throws IOException {
    load(new GraphLimits(100, 50, 500_000, NEVER, NEVER), RECORDS);

    assertThat(graphs()).hasSize(2);
    assertThat(recall()).isGreaterThan(0.97);
  }

  @Test
  void aSmallCommandAddsOnlyItsShareAndTheNextGoesOnFromThere() throws IOException {
    load(SCAN, RECORDS);
    try (Sink sink = claimed(new GraphLimits(100, 50, 1 << 22, NEVER, Duration.ZERO))) {
      sink.apply(records(RECORDS, RECORDS + 700));
    }
    assertThat(graphs()).hasSize(1);
    Path begun = graphs().get(0);
    long size = Files.size(begun);
    assertThat(recall()).isGreaterThan(0.97);

    claimed(EAGER).close();

    assertThat(graphs()).hasSize(2);
    assertThat(Files.size(begun)).isGreaterThan(2 * size);
    assertThat(recall()).isGreaterThan(0.97);
  }

  @Test
  void aProgramThatOnlySearchesBuildsGraphsButNeverWaitsForThem() throws IOException {
    load(SCAN, 200);
    near(EAGER, vector(7), 0, SearchFilter.NONE, 1);
    assertThat(graphs()).isEmpty();

    try (Sink sink = unclaimed(new GraphLimits(100, 50, 1 << 22, Duration.ZERO, NEVER))) {
      sink.vectorIndex().orElseThrow().search(vector(7), 0, match -> false);
      disk.saving.join();
    }
    assertThat(graphs()).hasSize(1);
  }

  @Test
  void eachSpaceHasItsOwnGraphs() throws IOException {
    load(EAGER, 200);
    VectorSpace next = new VectorSpace("next", DIMENSIONS);
    try (Sink sink = new LuceneSink(disk, List.of(Language.ENGLISH), next, null, EAGER)) {
      sink.claim(LuceneStore.LEDGER);
      sink.apply(records(200, 400));
    }

    assertThat(graphs()).hasSize(2);
    assertThat(keys(near(EAGER, vector(300), 0, SearchFilter.NONE, 1000)))
        .isNotEmpty()
        .isSubsetOf(records(0, 200).stream().map(Change::key).toList());
  }

  @Test
  void aDamagedGraphIsPassedOverAndBuiltAgain() throws IOException {
    load(EAGER, 200);
    Path graph = graphs().get(0);
    byte[] whole = Files.readAllBytes(graph);
    Files.write(graph, Arrays.copyOf(whole, whole.length / 2));

    assertThat(recall()).isEqualTo(1);
    claimed(EAGER).close();
    assertThat(graph).hasBinaryContent(whole);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anErasureOrAScrubLeavesTheVectorInNoFile(boolean erasure) throws IOException {
    load(EAGER, 200);
    Path graph = graphs().get(0);
    byte[] old = Files.readAllBytes(graph);
    assertThat(filesWith(vector(7))).hasSize(2).contains(graph);

    // By a program that no longer has the model.
    try (Sink sink = store.claimed()) {
      sink.apply(List.of(new Remove(key(7), 2)));
      ErasableCopy copy = sink.erasableCopy().orElseThrow();
      if (erasure) {
        copy.erase(Set.of(key(7)));
      } else {
        copy.scrub();
      }
      assertThat(graphs()).isEmpty();
      assertThat(copy.verify(Set.of(key(7))).clean()).isTrue();

      Files.write(graph, old);
      assertThat(copy.verify(Set.of(key(7))).clean()).isFalse();
    }
    claimed(EAGER).close();

    assertThat(filesWith(vector(7))).isEmpty();
    assertThat(filesWith(vector(8))).hasSize(2);
  }

  @Test
  void noDeletionWaitsForAGraphAndAnErasureRemovesOneThatEndsAfterItsRewrite() throws Exception {
    load(SCAN, 200);
    disk.maySave = new CompletableFuture<>();
    try (Sink builder = claimed(new GraphLimits(100, 50, 1 << 22, Duration.ZERO, NEVER));
        Sink other = store.claimed()) {
      CompletableFuture<Void> erased;
      try {
        disk.saving.join();
        builder.apply(List.of(new Remove(key(6), 2)));
        other.apply(List.of(new Remove(key(7), 2)));
        assertThat(near(EAGER, vector(7), 0.999f, SearchFilter.NONE, 1)).isEmpty();

        erased =
            CompletableFuture.runAsync(
                () -> other.erasableCopy().orElseThrow().erase(Set.of(key(7))));
        while (!erased.isDone() && !Files.exists(store.path().resolve("graph.lock.wanted"))) {
          Thread.sleep(5);
        }
        assertThat(erased).isNotDone();
      } finally {
        disk.maySave.complete(null);
      }
      erased.join();
    }

    assertThat(filesWith(vector(7))).isEmpty();
    assertThat(filesWith(vector(8))).hasSize(2);
  }

  private double recall() {
    int found = 0;
    for (int i = 0; i < 20; i++) {
      float[] query = vector(-1 - i);
      List<Hash> exact = keys(near(SCAN, query, 0, SearchFilter.NONE, 10));
      List<Hash> ours = keys(near(EAGER, query, 0, SearchFilter.NONE, 10));
      found += (int) ours.stream().filter(exact::contains).count();
    }
    return found / 200.0;
  }

  private List<Match> near(
      GraphLimits limits, float[] query, float floor, SearchFilter filter, int limit) {
    List<Match> matches = new ArrayList<>();
    try (Sink sink = unclaimed(limits)) {
      sink.vectorIndex()
          .orElseThrow()
          .search(query, floor, filter, match -> matches.add(match) && matches.size() < limit);
    }
    return matches;
  }

  private static List<Hash> keys(List<Match> matches) {
    return matches.stream().map(Match::key).toList();
  }

  private static SearchFilter readerIn(String group) {
    return new SearchFilter(Set.of(group), Set.of(), Map.of());
  }

  private Sink unclaimed(GraphLimits limits) {
    return new LuceneSink(disk, List.of(Language.ENGLISH), SPACE, null, limits);
  }

  private Sink claimed(GraphLimits limits) {
    Sink sink = unclaimed(limits);
    sink.claim(LuceneStore.LEDGER);
    return sink;
  }

  private void load(GraphLimits limits, int records) {
    try (Sink sink = claimed(limits)) {
      sink.apply(records(0, records));
    }
  }

  private static List<Change> records(int from, int to) {
    return IntStream.range(from, to).mapToObj(record -> put(record, vector(record))).toList();
  }

  private static Change put(int record, float[]... vectors) {
    List<String> chunks = Collections.nCopies(vectors.length, "page " + record);
    Readers readers = Readers.only(record % 10 == 9 ? "few" : "most");
    return new Put(
        key(record),
        1,
        new Revision("wiki", "id" + record, 1, "", chunks, readers, List.of(vectors)));
  }

  private static float[] vector(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    float[] vector = new float[DIMENSIONS];
    for (int i = 0; i < DIMENSIONS; i++) {
      vector[i] = (float) random.nextGaussian();
    }
    return vector;
  }

  private static float[] nudged(float[] vector, int seed) {
    float[] sum = vector(seed);
    for (int i = 0; i < DIMENSIONS; i++) {
      sum[i] = sum[i] / 10 + vector[i];
    }
    return sum;
  }

  private List<Path> graphs() throws IOException {
    return store.files().stream()
        .filter(file -> file.getFileName().toString().startsWith("graph-"))
        .toList();
  }

  private List<Path> filesWith(float[] vector) throws IOException {
    String bytes = new String(ByteVector.of(vector).levels, StandardCharsets.ISO_8859_1);
    List<Path> files = new ArrayList<>();
    for (Path file : store.files()) {
      if (Files.readString(file, StandardCharsets.ISO_8859_1).contains(bytes)) {
        files.add(file);
      }
    }
    return files;
  }

  /** Counts the vectors that are read from graphs, and can hold up the saving of one. */
  private static final class WatchedDisk extends IndexFolder {
    final CompletableFuture<Void> saving = new CompletableFuture<>();
    CompletableFuture<Void> maySave = CompletableFuture.completedFuture(null);
    int vectorsRead;

    WatchedDisk(Path path) {
      super("index", path);
    }

    @Override
    Directory open() throws IOException {
      return new FilterDirectory(super.open()) {
        @Override
        public IndexOutput createOutput(String name, IOContext context) throws IOException {
          if (name.startsWith("graph-")) {
            saving.complete(null);
            maySave.join();
          }
          return super.createOutput(name, context);
        }

        @Override
        public IndexInput openInput(String name, IOContext context) throws IOException {
          IndexInput file = super.openInput(name, context);
          if (!name.startsWith("graph-")) {
            return file;
          }
          return new FilterIndexInput(name, file) {
            @Override
            public void readBytes(byte[] bytes, int offset, int length) throws IOException {
              vectorsRead += length == DIMENSIONS ? 1 : 0;
              super.readBytes(bytes, offset, length);
            }
          };
        }
      };
    }
  }
}
