package dev.staygone.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.langchain4j.data.document.Metadata;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.exception.LangChain4jException;
import dev.langchain4j.rag.content.Content;
import dev.langchain4j.rag.content.retriever.ContentRetriever;
import dev.langchain4j.rag.query.Query;
import dev.staygone.api.HitFilter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveContentRetrieverTest {
  private static final ContentRetriever STORE =
      query ->
          Stream.of("wiki:team", "wiki:gone", "drive:open", "wiki:unknown", "wiki:open")
              .map(name -> name.split(":"))
              .map(
                  name ->
                      TextSegment.from(
                          "same text",
                          new Metadata(Map.of("source", name[0], "record_id", name[1]))))
              .map(Content::from)
              .toList();

  private HitFilter wiki;

  @BeforeEach
  void openLedger(@TempDir Path folder) throws Exception {
    Cli cli = new Cli(folder, Map.of());
    cli.write("staygone.yaml", "{hash_key_file: key, sources: {wiki: {type: push}}, sinks: {}}");
    cli.write(
        "batch.jsonl",
        """
        {"id": "open", "generation": 1, "text": "a"}
        {"id": "gone", "generation": 1, "text": "b"}
        {"id": "team", "generation": 1, "text": "c", "readers": ["sales"]}
        """);
    cli.run(0, "apply", "wiki", "batch.jsonl", "--writer", "test");
    cli.run(0, "delete", "wiki", "gone");
    wiki =
        HitFilter.open(
            "jdbc:sqlite:" + folder.resolve(".staygone/ledger.db"), folder.resolve("key"), "wiki");
  }

  @AfterEach
  void closeLedger() {
    wiki.close();
  }

  private static List<String> ids(ContentRetriever retriever) {
    return retriever.retrieve(Query.from("anything")).stream()
        .map(hit -> hit.textSegment().metadata().getString("record_id"))
        .toList();
  }

  @Test
  void deletedUnknownAndOtherSourcesHitsAreDropped() {
    assertThat(ids(LiveContentRetriever.ofSink(STORE, Map.of("wiki", wiki)).unrestricted()))
        .containsExactly("team", "open");
  }

  @Test
  void aSinksHitFromAnotherRevisionIsDropped() {
    ContentRetriever everyRevision =
        query ->
            LongStream.range(0, 20)
                .mapToObj(
                    revision ->
                        TextSegment.from(
                            "text",
                            new Metadata(
                                Map.of(
                                    "source", "wiki", "record_id", "open", "revision", revision))))
                .map(Content::from)
                .toList();
    assertThat(ids(LiveContentRetriever.ofSink(everyRevision, Map.of("wiki", wiki))))
        .containsExactly("open");
  }

  @Test
  void ownPipelineSaysWhereTheIdIs() {
    assertThat(ids(LiveContentRetriever.of(STORE, wiki, s -> s.metadata().getString("record_id"))))
        .containsExactly("open", "open");
    assertThat(ids(LiveContentRetriever.of(STORE, wiki, segment -> null))).isEmpty();
  }

  @Test
  void namingNoPrincipalKeepsOnlyWhatEveryoneMayRead() {
    LiveContentRetriever live = LiveContentRetriever.ofSink(STORE, Map.of("wiki", wiki));
    assertThat(ids(live)).containsExactly("open");
    assertThat(ids(live.readableBy(query -> null))).containsExactly("open");

    assertThat(ids(live.readableBy(query -> List.of("sales")))).containsExactly("team", "open");
    assertThat(ids(live.readableBy(query -> List.of("support")))).containsExactly("open");
    assertThat(ids(live.readableBy(query -> List.of()))).containsExactly("open");
  }

  @Test
  void unreadableLedgerShowsNothing() {
    wiki.close();

    assertThatThrownBy(() -> ids(LiveContentRetriever.ofSink(STORE, Map.of("wiki", wiki))))
        .isInstanceOf(LangChain4jException.class);
  }
}
