package dev.staygone.app.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A store that keeps deleted text where no scan sees it, here in a LlamaIndex pipeline's cache. */
class RemnantsTest {
  private static final String THEIRS = "unmanaged sink theirs";
  private static final String DOCSTORE =
      """
      {"docstore/data": {"n": {"__type__": "1", "__data__": {"metadata": {"file_path": "kept"}, "text": "spade"}}}}""";

  @RegisterExtension final Home home = new Home();
  private final Shop shop = new Shop(home);

  @BeforeEach
  void fill() {
    home.write("storage/docstore.json", DOCSTORE);
    home.write("storage/llama_cache", "{\"llama_cache\": {\"nodes\": \"rake\"}}");
    shop.configure("theirs: {type: llamaindex, managed: false, path: storage}");
    shop.put("gone", 1, "rake");
    shop.put("kept", 1, "spade");
  }

  @Test
  void anErasureWaitsForThemThoughTheOwnerRemovedTheRows() {
    assertThat(shop.erase(1, "gone", THEIRS).get("verified").asText()).contains("llama_cache");
    home.json(1, "erasures", "resume");

    home.write("storage/llama_cache", "{}");

    home.json(0, "erasures", "resume");
    assertThat(Shop.verdict(shop.receipt("gone", THEIRS))).isEqualTo("clean query");
  }

  @Test
  void anAuditWarnsOfThemAndStillPasses() {
    assertThat(home.json(0, "audit", "catalog", "--sink", "theirs").get("problems").toString())
        .contains("llama_cache");
  }

  @Test
  void aFixOfAChromaFolderIsRefusedBeforeItIsRead() {
    shop.configure("other: {type: chroma, managed: false, path: chroma, collection: langchain}");

    assertThat(home.text(2, "audit", "catalog", "--sink", "other", "--fix"))
        .contains("chroma run --path");
  }
}
