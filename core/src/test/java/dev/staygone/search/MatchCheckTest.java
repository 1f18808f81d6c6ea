package dev.staygone.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.spi.Body;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import dev.staygone.testing.TestInstallation;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The sink here ignores the filter, as an index of an older layout does. */
class MatchCheckTest {
  @RegisterExtension final TestInstallation test = new TestInstallation();

  private List<String> found(int limit, String... conditions) {
    var request =
        new SearchRequest(
            "rules", List.of(), SearchRequest.parseWhere(List.of(conditions)), limit, 1, 0);
    return test.operations().records().search(request, Viewer.ANONYMOUS).hits().stream()
        .map(Search.Hit::id)
        .toList();
  }

  @Test
  void theLedgerJudgesFieldsAndReadersAndNoFailureUsesUpTheLimit() {
    for (int n = 0; n < 60; n++) {
      var content =
          new RecordContent(
              "",
              new Body.Text("rules"),
              Map.of("Floor", String.valueOf(n % 20), "wing", n < 20 ? "east" : "west"));
      test.drive.put("r" + n, "rules");
      test.drive.forcedAnswers.put(
          "r" + n,
          new FetchAnswer.Present(
              content, n < 40 ? Readers.EVERYONE : Readers.only("board"), null));
    }
    test.load();

    assertThat(found(2, "floor=7")).containsExactlyInAnyOrder("r7", "r27");
    assertThat(found(10, "floor=7", "floor=8", "wing=west"))
        .containsExactlyInAnyOrder("r27", "r28");
    assertThat(found(100)).hasSize(40);
    assertThat(found(7)).isEqualTo(found(100).subList(0, 7));
  }
}
