package dev.staygone.sources.http;

import dev.staygone.sources.web.Fetcher;
import dev.staygone.spi.Answer;
import dev.staygone.spi.Source;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A listing, a fetch and perhaps a change list, which share one rate limit. */
final class HttpSource implements Source {
  /** Large, because the last few requests of each batch leave the rate limit partly unused. */
  private static final int BATCH_SIZE = 500;

  private final IdList idList;
  private final Fetcher fetcher;
  private final Probe probe;
  private final Optional<ChangeList> changes;
  private final Traits traits;

  HttpSource(
      IdList idList,
      Fetcher fetcher,
      Probe probe,
      Optional<ChangeList> changes,
      boolean orderedVersions) {
    this.idList = idList;
    this.fetcher = fetcher;
    this.probe = probe;
    this.changes = changes;
    this.traits = new Traits(BATCH_SIZE, orderedVersions);
  }

  @Override
  public void list(@Nullable String resumeAt, Listing listing) {
    idList.readAll(resumeAt, listing);
  }

  @Override
  public Optional<Parts> parts() {
    return idList.parts();
  }

  @Override
  public void fetch(List<String> ids, BiConsumer<String, Answer> answers) {
    fetcher.fetch(ids, 1, probe, answers);
  }

  @Override
  public Traits traits() {
    return traits;
  }

  @Override
  public Optional<ChangeList> changeList() {
    return changes;
  }

  @Override
  public void close() {
    fetcher.close();
  }
}
