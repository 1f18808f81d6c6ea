package dev.staygone.sources.s3;

import dev.staygone.spi.Source;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class S3Source implements Source, Source.Partitions {
  private static final Traits TRAITS = new Traits(256, false);

  private final S3Access access;
  private final Identity identity;
  private final S3Scope scope;
  private final int pageSize;
  private @Nullable S3Calls calls;

  S3Source(S3Access access, Identity identity, S3Scope scope, int pageSize) {
    this.identity = identity;
    this.access = access;
    this.scope = scope;
    this.pageSize = pageSize;
  }

  @Override
  public void list(@Nullable String resumeAt, Listing listing) {
    list(S3Listing.ALL, resumeAt, listing);
  }

  @Override
  public void list(String part, @Nullable String resumeAt, Listing listing) {
    new S3Listing(client(), scope, pageSize).list(part, resumeAt, listing);
  }

  @Override
  public List<String> names() {
    return new S3Listing(client(), scope, pageSize).names();
  }

  @Override
  public Optional<Partitions> partitions() {
    return Optional.of(this);
  }

  @Override
  public void fetch(List<String> ids, Answers answers) {
    new S3Fetch(client(), scope).fetch(ids, answers);
  }

  @Override
  public Identity identity() {
    return identity;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  /** A key that is in scope, so that a request is really sent. */
  @Override
  public String absentId() {
    return scope.prefix() + "staygone-doctor-absent.txt";
  }

  /**
   * Created on first use, since the SDK loads thousands of classes and most commands never need it.
   */
  private synchronized S3Calls client() {
    if (calls == null) {
      calls = new S3Calls(access);
    }
    return calls;
  }

  @Override
  public synchronized void close() {
    if (calls != null) {
      calls.close();
      calls = null;
    }
  }
}
