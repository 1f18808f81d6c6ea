package dev.staygone.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.staygone.fixtures.FakeEmbeddings;
import dev.staygone.fixtures.TestPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreErasureTest {
  private static final String SECRET = "zq7xkw93vjplm2hd";

  @Test
  void aStoreThatKeepsItsRowsIsWaitedForAndItsFilesAreNotVouchedFor(@TempDir Path folder)
      throws IOException {
    try (TestPostgres server = TestPostgres.create();
        FakeEmbeddings model = new FakeEmbeddings(8)) {
      Cli cli = new Cli(folder, Map.of());
      cli.write(
          "staygone.yaml",
          "sources: {wiki: {type: push}}\nsinks: {store: {type: langchain4j, store: pg, options: {url: '%s'}}}\n%s"
              .formatted(server.url(), model.yaml("m", 8, 8)));
      cli.write("batch.csv", "id,generation,text\nann,1," + SECRET + "\nkept,1,spade\n");
      cli.run(0, "apply", "wiki", "batch.csv", "--writer", "job");
      server.execute("create rule keep as on delete to handbook do instead nothing");

      assertThat(cli.run(1, "erase", "wiki", "ann")).contains("still finds a segment");

      server.execute("drop rule keep on handbook");
      JsonNode copies =
          new ObjectMapper()
              .readTree(cli.run(0, "erasures", "resume", "--json"))
              .findValue("copies");
      assertThat(copies)
          .filteredOn(copy -> copy.get("copy").asText().equals("sink store"))
          .singleElement()
          .satisfies(copy -> assertThat(copy.get("checked").asText()).isEqualTo("query"));
      assertThat(PgProvider.column(server, "select text from handbook")).containsExactly("spade");
      assertThat(server.filesHolding(SECRET)).contains("handbook");
    }
  }
}
