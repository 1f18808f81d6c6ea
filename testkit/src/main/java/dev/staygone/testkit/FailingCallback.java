package dev.staygone.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.spi.Feed;
import dev.staygone.spi.Source;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A callback that fails, and must then be left alone. */
final class FailingCallback implements Source.Listing, Feed.Reader {
  private final RuntimeException thrown;
  private int calls;

  FailingCallback(RuntimeException thrown) {
    this.thrown = thrown;
  }

  void passesThrough(Runnable call) {
    calls = 0;
    assertThatThrownBy(call::run).isSameAs(thrown);
    assertThat(calls).as("calls of a callback that threw").isOne();
  }

  void fail() {
    calls++;
    throw thrown;
  }

  @Override
  public void add(String id, @Nullable String version) {
    fail();
  }

  @Override
  public void checkpoint(String resumeAt) {}

  @Override
  public void asOf(Instant time) {}

  @Override
  public void events(List<Source.Event> page) {
    if (!page.isEmpty()) {
      fail();
    }
  }

  @Override
  public void container(String id) {}

  @Override
  public void anything() {}

  @Override
  public void reached(String position) {}
}
