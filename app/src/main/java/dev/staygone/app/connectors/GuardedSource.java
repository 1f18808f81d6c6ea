package dev.staygone.app.connectors;

import dev.staygone.spi.Advice;
import dev.staygone.spi.Body;
import dev.staygone.spi.DoctorFinding;
import dev.staygone.spi.Feed;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Problem;
import dev.staygone.spi.RecordContent;
import dev.staygone.spi.Source;
import dev.staygone.sync.DatedAnswers;
import java.security.Identity;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Holds a source to its contract, so that nothing it gets wrong can pass for evidence. */
final class GuardedSource implements Source {
  private static final Traits CAUTIOUS = new Traits(1, false, true);
  private static final Identity UNKNOWN = new Identity("");

  private final ConnectorGuard guard;
  private final Source source;
  private @Nullable Identity identity;

  GuardedSource(ConnectorGuard guard, Source source) {
    this.guard = guard;
    this.source = source;
    // A source with no usable traits fails from its first call, even if no record needs a fetch.
    guard.describe(source::traits, CAUTIOUS);
  }

  @Override
  public void list(@Nullable String resumeAt, Listing listing) {
    guard.runWith(call -> source.list(resumeAt, new GuardedListing(call, listing)));
  }

  /** Answers that can delete are held back until the call has ended without a fault. */
  @Override
  public void fetch(List<String> ids, Answers answers) {
    Set<String> unanswered = new HashSet<>(ids);
    Map<String, FetchAnswer> deletions = new LinkedHashMap<>();
    BiConsumer<String, FetchAnswer> checked =
        (id, answer) -> {
          if (!unanswered.remove(id)) {
            throw guard.violation(
                "answered twice about an ID, or about one that was not requested");
          }
          if (answer instanceof FetchAnswer.Gone || answer instanceof FetchAnswer.Denied) {
            deletions.put(id, answer);
          } else {
            answers.accept(id, answer);
          }
        };
    guard.runWith(call -> source.fetch(List.copyOf(ids), guarded(call, answers, checked)));
    deletions.forEach(answers);
  }

  @Override
  public Traits traits() {
    return guard.describe(source::traits, CAUTIOUS);
  }

  /**
   * Throws if the connector is broken, since a made-up identity would detach the source's records.
   */
  @Override
  public synchronized Identity identity() {
    if (identity == null) {
      Identity found = guard.describe(source::identity, UNKNOWN);
      guard.checkUsable();
      identity = found;
    }
    return identity;
  }

  @Override
  public boolean isLocal() {
    return guard.describe(source::isLocal, false);
  }

  @Override
  public Optional<ChangeList> changeList() {
    return guard
        .capability(ChangeList.class, source::changeList)
        .map(
            list ->
                (cursor, pages) -> guard.callWith(call -> list.read(cursor, call.pages(pages))));
  }

  @Override
  public Optional<Feed> feed() {
    return guard.capability(Feed.class, source::feed).map(feed -> new GuardedFeed(guard, feed));
  }

  @Override
  public Optional<Trash> trash() {
    return guard
        .capability(Trash.class, source::trash)
        .map(trash -> pages -> guard.runWith(call -> trash.list(call.pages(pages))));
  }

  @Override
  public String absentId() {
    return guard.describe(source::absentId, Source.super.absentId());
  }

  @Override
  public List<DoctorFinding> diagnose() {
    return guard.call(() -> source.diagnose().stream().map(this::masked).toList());
  }

  @Override
  public Optional<Partitions> partitions() {
    return guard.capability(Partitions.class, source::partitions).map(GuardedPartitions::new);
  }

  @Override
  public Optional<BulkRead> bulkRead() {
    return guard
        .capability(BulkRead.class, source::bulkRead)
        .map(
            bulk ->
                answers -> guard.runWith(call -> bulk.readAll(guarded(call, answers, answers))));
  }

  @Override
  public void close() {
    guard.close(source::close);
  }

  private Answers guarded(
      ConnectorGuard.Call call, Answers engine, BiConsumer<String, FetchAnswer> next) {
    return new DatedAnswers(
        call.consumer(engine::asOf),
        (id, answer) ->
            call.back(() -> next.accept(guard.present(id), checked(guard.present(answer)))));
  }

  private FetchAnswer checked(FetchAnswer answer) {
    if (answer instanceof FetchAnswer.Unknown unknown) {
      return new FetchAnswer.Unknown(guard.mask(unknown.reason()));
    }
    if (answer instanceof FetchAnswer.Present record) {
      RecordContent content = record.content();
      for (Map.Entry<String, String> field : content.fields().entrySet()) {
        guard.present(field.getKey());
        guard.present(field.getValue());
      }
      if (content.body() instanceof Body.Unusable unusable) {
        Body masked = new Body.Unusable(guard.mask(unusable.reason()));
        return new FetchAnswer.Present(
            new RecordContent(content.title(), masked, content.fields()),
            record.readers(),
            record.version(),
            record.containers());
      }
    }
    return answer;
  }

  private DoctorFinding masked(DoctorFinding finding) {
    return new DoctorFinding(
        guard.mask(guard.present(finding.check())), guard.present(finding.grade()),
        guard.mask(guard.present(finding.detail())), guard.mask(guard.present(finding.nextStep())));
  }

  private final class GuardedPartitions implements Partitions {
    private final Partitions partitions;

    GuardedPartitions(Partitions partitions) {
      this.partitions = partitions;
    }

    @Override
    public List<String> names() {
      return guard.call(() -> guard.copyOf(partitions.names()));
    }

    @Override
    public void list(String part, @Nullable String resumeAt, Listing listing) {
      guard.runWith(call -> partitions.list(part, resumeAt, new GuardedListing(call, listing)));
    }
  }

  /** The engine itself refuses an ID that it cannot store. */
  private final class GuardedListing implements Listing {
    private final ConnectorGuard.Call call;
    private final Listing listing;

    GuardedListing(ConnectorGuard.Call call, Listing listing) {
      this.call = call;
      this.listing = listing;
    }

    @Override
    public void add(String id, @Nullable String version) {
      call.back(() -> listing.add(guard.present(id), version));
    }

    @Override
    public void checkpoint(String resumeAt) {
      call.back(() -> listing.checkpoint(guard.present(resumeAt)));
    }

    @Override
    public void warn(Advice warning) {
      call.back(
          () ->
              listing.warn(
                  new Advice(
                      guard.mask(guard.present(guard.present(warning).cause())),
                      guard.mask(guard.present(warning.nextStep())))));
    }

    @Override
    public void asOf(Instant time) {
      call.back(() -> listing.asOf(guard.present(time)));
    }

    @Override
    public void unreadable(String idPrefix, Problem why) {
      call.back(() -> listing.unreadable(guard.present(idPrefix), guard.mask(guard.present(why))));
    }
  }
}
