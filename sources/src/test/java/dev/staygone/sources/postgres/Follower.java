package dev.staygone.sources.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.spi.Feed;
import dev.staygone.spi.Source;
import java.util.ArrayList;
import java.util.List;

/** Reads a feed as the engine does, and keeps what its last read reported. */
class Follower implements Feed.Reader {
  final Feed feed;
  final List<String> ids = new ArrayList<>();
  String position;
  boolean anything;
  int checkpoints;

  /** Starts the feed. */
  Follower(Source source) {
    this(source, source.feed().orElseThrow().start().orElseThrow());
  }

  Follower(Source source, String position) {
    this.feed = source.feed().orElseThrow();
    this.position = position;
  }

  Feed.End read() {
    ids.clear();
    anything = false;
    checkpoints = 0;
    return feed.read(position, this);
  }

  /** The IDs that a read to the end names. */
  List<String> drain() {
    assertThat(read()).isEqualTo(Feed.End.DRAINED);
    return List.copyOf(ids);
  }

  @Override
  public void events(List<Source.Event> page) {
    page.forEach(event -> ids.add(event.id()));
  }

  @Override
  public void container(String id) {
    throw new AssertionError("A table has no folders.");
  }

  @Override
  public void anything() {
    anything = true;
  }

  @Override
  public void reached(String next) {
    position = next;
    checkpoints++;
  }
}
