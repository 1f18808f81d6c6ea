package dev.staygone.deliver;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class BatchSizerTest {
  @Test
  void aSizeThatOutgrewTheBatchesStillShrinksWhenTheSinkSlows() {
    BatchSizer sizer = BatchSizer.forVectors();
    while (sizer.size() <= 300) {
      sizer.took(sizer.size(), Duration.ofMillis(1));
    }
    sizer.took(300, Duration.ofMillis(1));
    assertThat(sizer.size()).isEqualTo(512);

    sizer.took(300, Duration.ofSeconds(1));
    assertThat(sizer.size()).isEqualTo(30);
    sizer.took(30, Duration.ofMinutes(1));
    assertThat(sizer.size()).isEqualTo(16);
  }
}
