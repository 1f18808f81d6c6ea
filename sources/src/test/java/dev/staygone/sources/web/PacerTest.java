package dev.staygone.sources.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.spi.SharedRateLimit;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class PacerTest {
  private long now = Long.MAX_VALUE - 5;
  private final long start = now;
  private Runnable whileAsleep = () -> {};
  private final Pacer pacer =
      new Pacer(
          Duration.ofMillis(100),
          Duration.ofSeconds(60),
          new Pacer.Ticker() {
            @Override
            public long nanos() {
              return now;
            }

            @Override
            public void sleep(long nanos) {
              Runnable event = whileAsleep;
              whileAsleep = () -> {};
              event.run();
              now += nanos;
            }
          },
          SharedRateLimit.UNSHARED,
          "sources.wiki");

  @Test
  void turnsAreEvenAndIdleTimeBuysNoBurst() throws InterruptedException {
    assertThat(List.of(turn(), turn(), turn())).containsExactly(0L, 100L, 200L);

    now += Duration.ofSeconds(5).toNanos();

    assertThat(List.of(turn(), turn())).containsExactly(5200L, 5300L);
  }

  @Test
  void aHoldCatchesARequestThatWasAlreadyWaiting() throws InterruptedException {
    turn();
    whileAsleep = () -> pacer.hold(Duration.ofSeconds(2));

    assertThat(List.of(turn(), turn())).containsExactly(2000L, 2100L);
  }

  @Test
  void aLongHoldRefusesTurnsAndEndsAfterAnHour() throws InterruptedException {
    pacer.hold(Duration.ofDays(9));
    pacer.hold(Duration.ofSeconds(1));
    assertThat(pacer.awaitTurn()).isFalse();

    now += Duration.ofMinutes(59).toNanos();

    assertThat(turn()).isEqualTo(Duration.ofHours(1).toMillis());
  }

  private long turn() throws InterruptedException {
    assertThat(pacer.awaitTurn()).isTrue();
    return Duration.ofNanos(now - start).toMillis();
  }
}
