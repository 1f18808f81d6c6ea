package dev.staygone.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SlowWikiTest {
  @Test
  void theBusiestSecondMayBeginAnywhere() {
    long tenth = 100_000_000;
    assertThat(SlowWiki.busiestSecond(0, 5 * tenth, 10 * tenth, 15 * tenth)).isEqualTo(2);
    assertThat(SlowWiki.busiestSecond(0, 6 * tenth, 12 * tenth, 15 * tenth)).isEqualTo(3);
  }
}
