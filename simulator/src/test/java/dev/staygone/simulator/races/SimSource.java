package dev.staygone.simulator.races;

import static java.util.stream.Collectors.joining;

import dev.staygone.simulator.SeededRandom;
import dev.staygone.spi.Feed;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Source;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Serves the truth as a real source does: slowly, in pages that shift, and not always whole. */
final class SimSource implements Source {
  private static final int PAGE = 2;

  final SourceTruth truth;
  final SimFeed feed;
  final SourceShape shape;

  private final Scheduler scheduler;
  private final double failedProbes;
  private final double failedPages;
  private final double cutListings;

  private final double lostScopes;
  private final Map<Job, Visit> visits = new HashMap<>();
  private final Map<String, Long> lastLie = new HashMap<>();
  private String lastChanged = "";

  /**
   * One job's dealings with the source. Without its scope it sees empty listings and hears that
   * everything is gone. That changes at most once in a job: no canary could notice a loss that
   * begins and ends between two of them.
   */
  private static final class Visit {
    final Set<String> listed = new HashSet<>();
    int callsBeforeChange = -1;
    boolean scopeLost;
  }

  SimSource(Scheduler scheduler, SourceShape shape, List<String> ids) {
    this.scheduler = scheduler;
    this.shape = shape;
    this.truth = new SourceTruth(scheduler, ids, shape.reverts());
    this.feed = new SimFeed(scheduler, shape.lateEvents());
    SeededRandom random = scheduler.dice;
    this.failedProbes = random.rate(random.pick(List.of(0.1, 0.5)));
    this.failedPages = random.rate(0.1);
    this.cutListings = random.rate(0.3);

    this.lostScopes = random.rate(0.15);
  }

  void change(String id, SourceTruth.Entry entry) {
    long now = truth.set(id, entry);
    lastChanged = id;
    boolean told = entry.isPresent() || shape.events() == SourceShape.Events.ALL;
    // Where the listing has no versions, only its event can show an edit.
    boolean mayBeLost = !entry.isPresent() || shape.versionedListing();
    if (told && !(mayBeLost && scheduler.dice.chance(shape.lostEvents()))) {
      feed.tell(new Event(id, entry.isPresent() ? listedVersion(entry) : null), now);
    }
  }

  String lastChanged() {
    return lastChanged;
  }

  /** The present records that this job's listings showed. */
  Set<String> listedFor(Job job) {
    return visits.getOrDefault(job, new Visit()).listed;
  }

  /** When it last called this record gone for want of its scope, or -1. */
  long lastLie(String id) {
    return lastLie.getOrDefault(id, -1L);
  }

  private Visit call(String what) {
    scheduler.slowStep(what);
    return visit();
  }

  private Visit visit() {
    Visit visit = visits.computeIfAbsent(scheduler.running(), this::firstVisit);
    if (visit.callsBeforeChange-- == 0) {
      visit.scopeLost = !visit.scopeLost;
    }
    return visit;
  }

  private Visit firstVisit(Job job) {
    Visit visit = new Visit();
    // An operator may waive the canaries, and is then responsible for a wrong probe.
    if (job.intent() instanceof Intent.Routine && scheduler.fault(lostScopes)) {
      visit.scopeLost = scheduler.dice.chance(0.5);
      visit.callsBeforeChange = scheduler.dice.between(0, 8);
    }
    return visit;
  }

  @Override
  public void list(@Nullable String resumeAt, Listing listing) {
    list(entry -> true, resumeAt, listing);
  }

  private void list(
      Predicate<SourceTruth.Entry> within, @Nullable String resumeAt, Listing listing) {
    for (int offset = resumeAt == null ? 0 : Integer.parseInt(resumeAt); ; offset += PAGE) {
      Visit visit = call("lists from " + offset);
      if (scheduler.fault(failedPages)) {
        scheduler.log("the listing fails");
        throw Problem.failed("The listing is down.", "Run again.");
      }
      if (visit.scopeLost || scheduler.fault(cutListings)) {
        scheduler.log("the listing is cut short");
        return;
      }
      List<String> rest = listed(within).skip(offset).toList();
      for (String id : rest.subList(0, Math.min(PAGE, rest.size()))) {
        SourceTruth.Entry entry = truth.of(id).now();
        listing.add(id, listedVersion(entry));
        if (entry.isPresent()) {
          visit.listed.add(id);
        }
      }
      if (rest.size() <= PAGE) {
        scheduler.slowStep("receives the listing's end");
        return;
      }
      listing.checkpoint(String.valueOf(offset + PAGE));
    }
  }

  private Stream<String> listed(Predicate<SourceTruth.Entry> within) {
    Predicate<SourceTruth.Entry> shown =
        entry ->
            entry.isPresent()
                || (shape.listsTrash() && entry.presence() == SourceTruth.Presence.TRASHED);
    return truth.ids().stream().filter(id -> shown.and(within).test(truth.of(id).now()));
  }

  private @Nullable String listedVersion(SourceTruth.Entry entry) {
    return shape.versionedListing() ? String.valueOf(entry.version()) : null;
  }

  @Override
  public void fetch(List<String> ids, Answers answers) {
    boolean contested = ids.contains(lastChanged);
    scheduler.slowStep("asks about " + ids, contested ? 0.25 : 0.05);
    Visit visit = visit();
    Map<String, FetchAnswer> said = new LinkedHashMap<>();
    ids.forEach(id -> said.put(id, answer(id, visit)));
    scheduler.slowStep(
        said.values().stream().map(SimSource::describe).collect(joining(", ", "receives ", "")),
        contested ? 0.7 : 0.05);
    said.forEach(answers);
  }

  private FetchAnswer answer(String id, Visit visit) {
    if (scheduler.fault(failedProbes)) {
      return new FetchAnswer.Unknown("HTTP 503");
    }
    if (visit.scopeLost) {
      lastLie.put(id, scheduler.log("has lost its scope"));
      return FetchAnswer.GONE;
    }
    SourceTruth.Entry entry = truth.of(id).now();
    return switch (entry.presence()) {
      case PRESENT -> present(entry);
      case TRASHED -> FetchAnswer.TRASHED;
      case GONE -> FetchAnswer.GONE;
      case DENIED -> FetchAnswer.DENIED;
    };
  }

  private FetchAnswer.Present present(SourceTruth.Entry entry) {
    return new FetchAnswer.Present(
        entry.page().picture(),
        entry.page().readers(),
        shape.versionedAnswers() ? String.valueOf(entry.version()) : null);
  }

  private static String describe(FetchAnswer answer) {
    return answer instanceof FetchAnswer.Present present
        ? SimContent.textOf(present.content().body())
        : answer.getClass().getSimpleName();
  }

  @Override
  public Identity identity() {
    return new Identity("simulated");
  }

  @Override
  public Traits traits() {
    return shape.traits();
  }

  @Override
  public Optional<ChangeList> changeList() {
    return shape.hasEvents() && !shape.hasFeed() ? Optional.of(feed) : Optional.empty();
  }

  @Override
  public Optional<Feed> feed() {
    return shape.hasFeed() ? Optional.of(feed) : Optional.empty();
  }

  @Override
  public Optional<Trash> trash() {
    return shape.trash() ? Optional.of(this::listTrash) : Optional.empty();
  }

  private void listTrash(Consumer<List<String>> pages) {
    scheduler.slowStep("lists the trash");
    List<String> trashed =
        truth.ids().stream()
            .filter(id -> truth.of(id).now().presence() == SourceTruth.Presence.TRASHED)
            .toList();
    scheduler.slowStep("receives the trash " + trashed);
    pages.accept(trashed);
  }

  @Override
  public Optional<Partitions> partitions() {
    return shape.parts() ? Optional.of(new SimPartitions()) : Optional.empty();
  }

  @Override
  public Optional<BulkRead> bulkRead() {
    return shape.bulk() ? Optional.of(this::readAll) : Optional.empty();
  }

  private void readAll(Answers records) {
    Map<String, FetchAnswer.Present> all = new LinkedHashMap<>();
    if (!call("reads everything").scopeLost) {
      listed(SourceTruth.Entry::isPresent).forEach(id -> all.put(id, present(truth.of(id).now())));
    }
    scheduler.slowStep("receives everything", 0.7);
    all.forEach(records);
  }

  /** A partition vanishes with its last record. */
  private final class SimPartitions implements Partitions {
    @Override
    public List<String> names() {
      return call("names the parts").scopeLost
          ? List.of()
          : listed(entry -> true).map(id -> truth.of(id).now().part()).distinct().toList();
    }

    @Override
    public void list(String part, @Nullable String resumeAt, Listing listing) {
      SimSource.this.list(entry -> entry.part().equals(part), resumeAt, listing);
    }
  }
}
