package dev.staygone.testkit;

import static dev.staygone.testkit.SourceReader.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Source;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each case of {@link SourceContract} an empty system and its source. */
@SuppressWarnings("NullAway.Init") // JUnit fills the fields before each test.
abstract class SourceCases {
  SourceFixture fixture;
  Source source;
  SourceReader reader;

  private final Callable<SourceFixture> fixtures;

  SourceCases(Callable<SourceFixture> fixtures) {
    this.fixtures = fixtures;
  }

  @BeforeEach
  final void openFixture() throws Exception {
    fixture = fixtures.call();
    source = fixture.source();
    reader = new SourceReader(source);
  }

  @AfterEach
  final void closeFixture() {
    // A test whose server is missing is skipped before it has one.
    if (fixture == null) {
      return;
    }
    try {
      source.close();
    } finally {
      fixture.close();
    }
  }

  List<String> putMany() throws Exception {
    List<String> ids = IntStream.range(10, 35).mapToObj(i -> "r" + i).toList();
    for (String id : ids) {
      fixture.put(id, "about " + id);
    }
    return ids;
  }

  boolean offers(SourceFixture.Capability capability) {
    return fixture.capabilities().contains(capability);
  }

  static void assertHolds(@Nullable FetchAnswer answer, String text) {
    assertThat(answer)
        .isInstanceOfSatisfying(
            FetchAnswer.Present.class, it -> assertThat(text(it)).isEqualTo(text));
  }
}
