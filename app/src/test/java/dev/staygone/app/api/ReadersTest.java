package dev.staygone.app.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.Home;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Who gets a restricted record over HTTP. */
class ReadersTest {
  private static final String CATALOG = "/api/v1/sources/catalog";
  private static final String HITS =
      "{'hits':[{'source':'catalog','id':'menu'},{'source':'catalog','id':'pay'}]";

  @RegisterExtension final Home home = new Home();
  private Client api;

  @BeforeEach
  void start() {
    api = new Client(home, "{catalog: {type: push, purge_after: 1h}}");
    home.push(
        0,
        "job",
        "{'id':'menu','generation':5,'text':'canteen'}",
        "{'id':'pay','generation':5,'text':'canteen','readers':['hr']}");
  }

  private List<String> ids(String who, String path, String body) {
    return api.json(200, who, path, body).findValuesAsText("id");
  }

  @Test
  void everyRouteGivesOnlyPublicRecordsUnlessToldOtherwise() {
    for (String path :
        List.of("/api/v1/search?q=canteen", CATALOG + "/records?state=all", "/api/v1/filter?")) {
      String body = path.contains("filter") ? HITS + "}" : null;
      for (String who : List.of("app", "indexer", "job", "admin")) {
        assertThat(ids(who, path, body)).containsExactly("menu");
        assertThat(ids(who, path + "&as=", body)).containsExactly("menu");
        assertThat(ids(who, path + "&as=hr", body)).containsExactlyInAnyOrder("menu", "pay");
      }
      assertThat(ids("indexer", path + "&unrestricted=true", body)).hasSize(2);
      assertThat(ids("admin", path + "&unrestricted=true", body)).hasSize(2);
      assertThat(ids("admin", path + "&unrestricted=false", body)).hasSize(1);
      api.json(403, "job", path + "&unrestricted=true", body);
      api.json(400, "admin", path + "&unrestricted=true&as=hr", body);
    }
    assertThat(ids("app", "/api/v1/filter", HITS + ",'as':null}")).containsExactly("menu");
    assertThat(ids("indexer", "/api/v1/filter", HITS + ",'unrestricted':true}")).hasSize(2);
    api.json(403, "app", "/api/v1/filter", HITS + ",'unrestricted':true}");
    api.json(400, "app", "/api/v1/filter", HITS + ",'as':[null]}");
  }

  @Test
  void aRestrictedRecordLooksLikeNoneAlsoOnceItIsDeletedAndPurged() {
    String pay = CATALOG + "/record?id=pay";
    JsonNode none = api.json(404, "app", CATALOG + "/record?id=never", null);
    assertThat(api.json(404, "app", pay, null)).isEqualTo(none);
    api.json(200, "app", pay + "&as=hr", null);

    home.json(0, "delete", "catalog", "pay");
    assertThat(api.json(404, "app", pay, null)).isEqualTo(none);
    for (int run = 0; run < 2; run++) {
      home.clock.advance(Duration.ofHours(2));
      home.json(0, "sync");
    }
    assertThat(api.json(200, "admin", pay + "&unrestricted=true", null).get("state").asText())
        .isEqualTo("purged");
    assertThat(ids("app", CATALOG + "/records?state=all", null)).containsExactly("menu");
  }

  @Test
  void aWriterSeesItsOwnRejectionsAndThoseOfRecordsThatItMayRead() {
    home.push(3, "job", "{'id':'pay','generation':1,'op':'delete'}");
    assertThat(ids("job", CATALOG + "/rejections", null)).containsExactly("pay");
    assertThat(ids("narrow", CATALOG + "/rejections", null)).isEmpty();
    assertThat(ids("narrow", CATALOG + "/rejections?as=hr", null)).containsExactly("pay");
  }
}
