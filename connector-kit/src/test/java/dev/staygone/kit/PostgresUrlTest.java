package dev.staygone.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.staygone.spi.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;

class PostgresUrlTest {
  private static PGSimpleDataSource settings(String url) {
    return (PGSimpleDataSource) PostgresUrl.parse(url).dataSource();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgresql://ada:p%2Fw+d:@x@localhost:6543/my%20db",
        "postgres://ada:p%2Fw+d%3A%40x@localhost:6543/my%20db?",
        "postgresql+psycopg2://ada:p%2Fw+d:@x@localhost:6543/my%20db",
        "jdbc:postgresql://localhost:6543/my%20db?user=ada&password=p/w+d:@x"
      })
  void everySpellingMeansTheSame(String url) {
    assertThat(settings(url).getUser()).isEqualTo("ada");
    assertThat(settings(url).getPassword()).isEqualTo("p/w+d:@x");
    assertThat(PostgresUrl.parse(url)).hasToString("postgresql://localhost:6543/my db");
  }

  @Test
  void takesSeveralServersAndLibpqsNames() {
    var settings =
        settings("postgresql://[::1],localhost:6543/db?connect_timeout=3&sslmode=require");

    assertThat(settings.getServerNames()).containsExactly("[::1]", "localhost");
    assertThat(settings.getPortNumbers()).containsExactly(5432, 6543);
    assertThat(settings.getConnectTimeout()).isEqualTo(3);
    assertThat(settings.getSslMode()).isEqualTo("require");
  }

  @Test
  void asyncpgsDemandForTlsIsKept() {
    assertThat(settings("postgresql+asyncpg://localhost/db?ssl=require").getSslMode())
        .isEqualTo("require");
  }

  @Test
  void errorDetailCannotBeTurnedOn() {
    assertThat(
            settings("postgresql://localhost/db?logServerErrorDetail=true")
                .getLogServerErrorDetail())
        .isFalse();
  }

  @Test
  void anUnknownParameterIsNamed() {
    assertThatThrownBy(() -> PostgresUrl.parse("postgresql://localhost/db?sslmod=require"))
        .hasMessageContaining("'sslmod'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mysql://ada:hunter2@localhost/db",
        "postgresql://ada:hunter2@localhost",
        "postgresql://ada:hunter2@localhost:99999/db",
        "postgresql://ada:hunter2/db",
        "postgresql://ada:12/hunter2@localhost/db",
        "postgresql://ada:12/x?hunter2=@localhost/db",
        "postgresql://ada:hunter2%zz@localhost/db",
        "postgresql://localhost/db?password=a&hunter2"
      })
  void aRefusalNeverQuotesThePassword(String url) {
    Problem problem = catchThrowableOfType(Problem.class, () -> PostgresUrl.parse(url));

    assertThat(problem.isBadInput()).isTrue();
    assertThat(problem).hasNoCause().hasMessageNotContaining("hunter2");
  }
}
