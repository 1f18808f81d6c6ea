package dev.staygone.spi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SearchFilterTest {
  private static Set<String> valuesOf(String value) {
    return SearchFilter.valuesOf(Map.of("Tags", value)).get("tags");
  }

  @Test
  void aListGivesItselfAndEachElement() {
    String list = "[\"a, b\", \"say \\\"$1\\\"\\n\\u00e9\\\\\",-1.5e3,true,null]";
    assertThat(valuesOf(list))
        .containsExactlyInAnyOrder(list, "a, b", "say \"$1\"\né\\", "-1.5e3", "true");
    assertThat(valuesOf("[\"" + "x\\n".repeat(100_000) + "\"]")).hasSize(2);
  }

  @Test
  void anythingElseGivesOnlyItself() {
    for (String value :
        List.of("", "a,b", "[]", "[draft]", "[1] and [2]", "[\"a\",{\"b\":1}]", "[\"a]")) {
      assertThat(valuesOf(value)).containsExactly(value);
    }
  }
}
