package dev.staygone.langchain4j.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class OptionsLocationTest {
  private static OptionsLocation at(String host, String secret) {
    return new OptionsLocation(
        "handbook",
        Map.of("url", "postgresql://rag:" + secret + "@" + host + "/rag", "apiKey", secret));
  }

  @Test
  void aNewSecretIsTheSameStoreAndANewHostIsNot() {
    assertThat(at("one", "hunter2").identity())
        .isEqualTo(at("one", "hunter3").identity())
        .isNotEqualTo(at("two", "hunter2").identity());
    assertThat(at("one", "hunter2").address()).doesNotContain("hunter2");
  }
}
