package dev.staygone.kit.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpHeaders;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BufferedResponseTest {
  private static final Clock CLOCK =
      Clock.fixed(Instant.parse("2020-06-01T11:00:00Z"), ZoneOffset.UTC);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      7                             |                               | PT7S
      0.4                           |                               | PT0.4S
      Mon, 01 Jun 2020 12:00:07 GMT | Mon, 01 Jun 2020 12:00:00 GMT | PT7S
      Mon, 01 Jun 2020 12:00:07 GMT |                               | PT1H7S
      Mon, 01 Jun 2020 10:00:00 GMT |                               |
      -5                            |                               |
      soon                          |                               |
      """)
  void retryAfterIsSecondsOrADateByTheServersClock(String header, String date, Duration wait) {
    Map<String, List<String>> headers =
        Map.of("Retry-After", List.of(header), "Date", Stream.ofNullable(date).toList());

    BufferedResponse response =
        new BufferedResponse(429, HttpHeaders.of(headers, (name, value) -> true), null);

    assertThat(response.retryAfter(CLOCK)).isEqualTo(Optional.ofNullable(wait));
  }
}
