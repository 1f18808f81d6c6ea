package dev.staygone.sources.drives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.TestClock;
import dev.staygone.sources.web.Unexpected;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BearerTokenTest {
  @ParameterizedTest
  @CsvSource({"30, 1", "60, 2", "-600, 2"})
  void aTokenIsRenewedWhenItLapsesOrTheClockStepsBack(int minutes, int signIns) throws Unexpected {
    TestClock clock = new TestClock(Instant.now());
    AtomicInteger count = new AtomicInteger();
    BearerToken token =
        new BearerToken(
            () -> new BearerToken.Grant("t" + count.incrementAndGet(), Duration.ofHours(1)), clock);
    token.headers();

    clock.advance(Duration.ofMinutes(minutes));

    assertThat(token.headers()).containsValue("Bearer t" + signIns);
  }
}
