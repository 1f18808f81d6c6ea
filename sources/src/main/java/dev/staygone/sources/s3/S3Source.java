package dev.staygone.sources.s3;

import dev.staygone.spi.Answer;
import dev.staygone.spi.Source;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

final class S3Source implements Source, Source.Parts {
  private static final Traits TRAITS = new Traits(256, false);

  private final Access access;
  private final Selection selection;
  private final int pageSize;
  private @Nullable Client client;

  S3Source(Access access, Selection selection, int pageSize) {
    this.access = access;
    this.selection = selection;
    this.pageSize = pageSize;
  }

  @Override
  public void list(@Nullable String resumeAt, Listing listing) {
    list(Prefixes.ALL, resumeAt, listing);
  }

  @Override
  public void list(String part, @Nullable String resumeAt, Listing listing) {
    new Prefixes(client(), selection, pageSize).list(part, resumeAt, listing);
  }

  @Override
  public List<String> names() {
    return new Prefixes(client(), selection, pageSize).names();
  }

  @Override
  public Optional<Parts> parts() {
    return Optional.of(this);
  }

  @Override
  public void fetch(List<String> ids, BiConsumer<String, Answer> answers) {
    new Downloads(client(), selection).fetch(ids, answers);
  }

  /** The prefix is only a filter, since an ID is a whole key. */
  @Override
  public Identity identity() {
    return new Identity(access.location());
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  /** A document's name within the prefix, so that the service is really asked. */
  @Override
  public String absentId() {
    return selection.prefix() + "staygone-doctor-absent.txt";
  }

  /**
   * Made for the first request, since the SDK is thousands of classes and most commands send none.
   */
  private synchronized Client client() {
    if (client == null) {
      client = new Client(access);
    }
    return client;
  }

  @Override
  public synchronized void close() {
    if (client != null) {
      client.close();
      client = null;
    }
  }
}
