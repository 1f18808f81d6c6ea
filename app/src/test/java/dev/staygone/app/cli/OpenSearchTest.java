package dev.staygone.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.Home;
import dev.staygone.fixtures.TestServers;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The commands, with an index on a real server that is then read directly. */
class OpenSearchTest {
  private static final String SOURCE = "sources: {docs: {type: folder, path: docs}}";

  @RegisterExtension final Home home = new Home();

  private final String name = "test-" + UUID.randomUUID();
  private String url;

  @BeforeEach
  void addDocuments() {
    url = TestServers.openSearch();
    home.own(() -> call("DELETE", "", ""));
    home.write("docs/a.md", "apple");
    home.write("docs/b.md", "banana");
    home.write("docs/sub/c.md", "cherry");
  }

  @Test
  void sinkAddedLaterIsBackfilledKeptInStepAndRepaired() throws Exception {
    home.configure(SOURCE, "sinks: {}");
    home.json(0, "sync");

    home.configure(SOURCE, sink(""));
    home.json(0, "sync");
    assertThat(texts()).containsExactlyInAnyOrder("apple", "banana", "cherry");
    JsonNode banana = call("GET", "/_search?q=text:banana", "").at("/hits/hits/0");

    home.write("docs/a.md", "apricot jam");
    Files.delete(home.folder.resolve("docs/b.md"));
    home.json(0, "sync");
    assertThat(texts()).containsExactlyInAnyOrder("apricot jam", "cherry");

    call("PUT", "/_doc/" + banana.get("_id").asText(), banana.get("_source").toString());
    assertThat(home.json(3, "audit", "docs").get("ghosts").asInt()).isEqualTo(1);
    home.json(0, "audit", "docs", "--fix");
    assertThat(texts()).containsExactlyInAnyOrder("apricot jam", "cherry");

    call("DELETE", "", "");
    home.json(0, "sync");
    assertThat(texts()).containsExactlyInAnyOrder("apricot jam", "cherry");
  }

  @Test
  void ghostsInSomeoneElsesIndexAreFoundAndRemoved() throws Exception {
    // Each row's text is its file's, or the fix would also remove it as stale.
    home.write("docs/a.md", "/srv|a.md");
    home.write("docs/sub/c.md", "/srv/sub|c.md");
    for (String path : List.of("/srv|a.md", "/srv/sub|c.md", "/srv|c.md", "/srv|A.md")) {
      call(
          "POST",
          "/_doc?refresh=true",
          """
          {"text": "%s", "metadata": {"absolute_directory_path": "%s"}}"""
              .formatted(path, path.replace("|", "\", \"file_name\": \"")));
    }
    home.configure(SOURCE, sink(", managed: false, layout: langchain4j, id_prefix: /srv/"));

    assertThat(home.json(3, "audit", "docs").get("ghosts").asInt()).isEqualTo(2);
    assertThat(texts()).hasSize(4);

    assertThat(home.json(0, "audit", "docs", "--fix").get("removed").asInt()).isEqualTo(2);
    assertThat(texts()).containsExactlyInAnyOrder("/srv|a.md", "/srv/sub|c.md");
  }

  private String sink(String more) {
    return "sinks: {search: {type: opensearch, url: \"%s\", index: %s%s}}"
        .formatted(url, name, more);
  }

  private List<String> texts() throws Exception {
    call("POST", "/_refresh", "");
    return call("GET", "/_search", "").findValuesAsText("text");
  }

  private JsonNode call(String method, String rest, String body) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + "/" + name + rest))
            .version(HttpClient.Version.HTTP_1_1)
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    return Home.parse(
        HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body());
  }
}
