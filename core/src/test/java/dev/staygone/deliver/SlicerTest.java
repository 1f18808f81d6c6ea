package dev.staygone.deliver;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class SlicerTest {
  @Test
  void aSizeThatOutgrewTheBatchesStillShrinksWhenTheSinkSlows() {
    Slicer slicer = Slicer.forVectors();
    while (slicer.size() <= 300) {
      slicer.took(slicer.size(), Duration.ofMillis(1));
    }
    slicer.took(300, Duration.ofMillis(1));
    assertThat(slicer.size()).isEqualTo(512);

    slicer.took(300, Duration.ofSeconds(1));
    assertThat(slicer.size()).isEqualTo(30);
    slicer.took(30, Duration.ofMinutes(1));
    assertThat(slicer.size()).isEqualTo(16);
  }
}
