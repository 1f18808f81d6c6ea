package dev.staygone.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;

import dev.langchain4j.data.document.loader.FileSystemDocumentLoader;
import dev.langchain4j.data.document.parser.TextDocumentParser;
import dev.langchain4j.data.document.splitter.DocumentByParagraphSplitter;
import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.model.embedding.EmbeddingModel;
import dev.langchain4j.model.output.Response;
import dev.langchain4j.store.embedding.EmbeddingMatch;
import dev.langchain4j.store.embedding.EmbeddingSearchRequest;
import dev.langchain4j.store.embedding.EmbeddingStore;
import dev.langchain4j.store.embedding.EmbeddingStoreIngestor;
import dev.staygone.fixtures.TestPostgres;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.ForeignStoreType;
import dev.staygone.spi.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the audit guide on a table that LangChain4j filled, with the settings from the docs. */
class IngestedTableAuditTest {
  /** An audit never reads a vector. */
  private static final class Lengths implements EmbeddingModel {
    @Override
    public Response<List<Embedding>> embedAll(List<TextSegment> segments) {
      return Response.from(
          segments.stream().map(s -> Embedding.from(new float[] {1, s.text().length()})).toList());
    }
  }

  @Test
  void ghostsAreFoundThenRemoved(@TempDir Path folder) throws IOException {
    try (TestPostgres database = TestPostgres.create()) {
      Cli cli = new Cli(folder, Map.of("DATABASE_URL", database.url()));
      Path handbook = folder.resolve("handbook");
      for (String file :
          List.of("pay.md", "hr/pay.md", "hr/leave.md", "it's old.md", "travel.md")) {
        cli.write("handbook/" + file, "First of " + file + "\n\nSecond of " + file);
      }
      EmbeddingStoreIngestor.builder()
          .documentSplitter(new DocumentByParagraphSplitter(25, 0))
          .embeddingModel(new Lengths())
          .embeddingStore(new PgProvider().open(Map.of("url", database.url()), 2))
          .build()
          .ingest(
              FileSystemDocumentLoader.loadDocumentsRecursively(
                  handbook, new TextDocumentParser()));
      Files.delete(handbook.resolve("hr/pay.md"));
      Files.delete(handbook.resolve("it's old.md"));
      cli.write(
          "staygone.yaml",
          ("sources:\n  docs: {type: folder, path: /srv/handbook}\n" + documentedSink())
              .replace("/srv/handbook", handbook.toString()));

      assertThat(cli.run(3, "audit", "docs", "--sink", "theirs"))
          .contains("2 ghosts among 5 records", "hr/pay.md", "it's old.md");
      assertThat(PgProvider.column(database, "select text from handbook")).hasSize(10);

      cli.run(0, "audit", "docs", "--sink", "theirs", "--fix");

      assertThat(PgProvider.column(database, "select split_part(text, ' of ', 2) from handbook"))
          .hasSize(6)
          .containsOnly("pay.md", "hr/leave.md", "travel.md");
      assertThat(cli.run(0, "audit", "docs", "--sink", "theirs")).contains("0 ghosts");
    }
  }

  @Test
  void searchFollowsARemovalAndARestore(@TempDir Path folder) throws IOException {
    try (TestPostgres database = TestPostgres.create()) {
      Files.writeString(folder.resolve("pay.md"), "The first paragraph\n\nAnd the second");
      EmbeddingStore<TextSegment> theirs = new PgProvider().open(Map.of("url", database.url()), 2);
      for (int run = 0; run < 2; run++) {
        EmbeddingStoreIngestor.builder()
            .documentSplitter(new DocumentByParagraphSplitter(25, 0))
            .embeddingModel(new Lengths())
            .embeddingStore(theirs)
            .build()
            .ingest(FileSystemDocumentLoader.loadDocuments(folder, new TextDocumentParser()));
      }
      EmbeddingSearchRequest all =
          EmbeddingSearchRequest.builder()
              .queryEmbedding(Embedding.from(new float[] {1, 1}))
              .maxResults(9)
              .build();
      List<EmbeddingMatch<TextSegment>> before = theirs.search(all).matches();
      ForeignStoreType type =
          ServiceLoader.load(ForeignStoreType.class).stream()
              .map(ServiceLoader.Provider::get)
              .filter(one -> one.name().equals("pgvector"))
              .findFirst()
              .orElseThrow();
      ConnectorContext context = new ConnectorContext(folder, Clock.systemUTC());

      ForeignStoreType.Detected found = type.detect(database.url(), context).get(0);

      assertThat(found.description()).contains("LangChain4j");
      try (ForeignStore store =
          type.open(
              "theirs",
              Settings.of("theirs", found.idFields().get(0).settings(), folder),
              context)) {
        List<ForeignStore.Row> rows = new ArrayList<>();
        store.rows().orElseThrow().scan(rows::add);
        assertThat(rows)
            .hasSize(4)
            .extracting(ForeignStore.Row::id)
            .containsOnly(folder + "/pay.md");
        assertThat(rows.stream().map(ForeignStore.Row::metadata).distinct()).hasSize(2);

        List<ForeignStore.SavedRow> saved = new ArrayList<>();
        store
            .rows()
            .orElseThrow()
            .remove(
                rows.stream().filter(row -> row.text().contains("first")).toList(), saved::addAll);
        assertThat(theirs.search(all).matches())
            .extracting(match -> match.embedded().text())
            .containsExactly("And the second", "And the second");

        store.rows().orElseThrow().restore(saved);
        assertThat(theirs.search(all).matches()).containsExactlyInAnyOrderElementsOf(before);
      }
    }
  }

  private static String documentedSink() throws IOException {
    Matcher block =
        Pattern.compile("(?s)### LangChain4j\\s+```yaml\n(.*?)```")
            .matcher(Files.readString(Path.of("../docs/sinks/pgvector.md")));
    assertThat(block.find()).isTrue();
    return block.group(1);
  }
}
