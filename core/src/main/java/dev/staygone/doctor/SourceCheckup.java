package dev.staygone.doctor;

import dev.staygone.feed.FeedRead;
import dev.staygone.gate.State;
import dev.staygone.ledger.FeedLog;
import dev.staygone.ledger.Locks;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Tables;
import dev.staygone.ledger.Version;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Answer;
import dev.staygone.spi.Feed;
import dev.staygone.spi.Finding;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Source;
import dev.staygone.spi.Units;
import dev.staygone.sync.Asker;
import dev.staygone.sync.Pull;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tries a source's listing, its probe and each of its deletion paths. */
final class SourceCheckup {
  private static final int SAMPLE = 5;
  private static final String PRESENT = "probe of a present record";
  private static final String ABSENT = "probe of an absent record";
  private static final String FEED = "feed";
  private static final String CHECK_ACCESS =
      "Check that the source is up, and what its account may read.";

  private final Pull pull;
  private final Source source;
  private final @Nullable SourceLedger ledger;
  private final Set<String> listed = new LinkedHashSet<>();
  private final Set<Advice> warnings = new LinkedHashSet<>();

  /** The ledger is null before the source's first run. */
  SourceCheckup(Pull pull, @Nullable SourceLedger ledger) {
    this.pull = pull;
    this.source = pull.source();
    this.ledger = ledger;
  }

  List<Finding> run() {
    Checks checks = new Checks();
    checks.check("listing", this::list);
    for (Advice warning : warnings) {
      checks.check(
          "listing",
          () -> new Finding("listing", Finding.Grade.WARNING, warning.cause(), warning.nextStep()));
    }
    if (!listed.isEmpty()) {
      checks.check(PRESENT, this::probePresent);
    }
    checks.check(ABSENT, this::probeAbsent);
    source
        .changeList()
        .ifPresent(
            changes ->
                checks.attempt(
                    "changes",
                    () -> {
                      String cursor = ledger == null ? null : ledger.read(Tables::state).cursor();
                      Checks.untilEnough(() -> changes.read(cursor, SourceCheckup::stop));
                      return "It can be read. It cannot show a record that was simply removed.";
                    }));
    source
        .trash()
        .ifPresent(
            trash ->
                checks.attempt(
                    "trash",
                    () -> {
                      Checks.untilEnough(() -> trash.list(SourceCheckup::stop));
                      return "It can be listed.";
                    }));
    checks.check(FEED, this::readFeed);
    checks.checkAll("the source's own checks", source::examine);
    return checks.findings();
  }

  private Finding list() {
    Source.Listing sample = new Sample();
    Checks.untilEnough(
        () ->
            source
                .parts()
                .ifPresentOrElse(
                    parts -> parts.names().forEach(part -> parts.list(part, null, sample)),
                    () -> source.list(null, sample)));
    return listed.isEmpty()
        ? new Finding(
            "listing",
            Finding.Grade.WARNING,
            "It is empty, so no present record was probed.",
            "If the source holds records, check its scope and what its account may read.")
        : Finding.ok("listing", "It can be read, and names records.");
  }

  private Finding probePresent() {
    List<Answer> answers = ask(List.copyOf(listed));
    long present = answers.stream().filter(Answer.Present.class::isInstance).count();
    String count = "%d of %d listed records were found".formatted(present, answers.size());
    Optional<String> unknown =
        answers.stream()
            .flatMap(
                answer ->
                    answer instanceof Answer.Unknown it ? Stream.of(it.reason()) : Stream.empty())
            .findFirst();
    if (unknown.isPresent()) {
      return new Finding(
          PRESENT,
          Finding.Grade.FAILED,
          "%s, and some got no usable answer (%s).".formatted(count, unknown.get()),
          CHECK_ACCESS);
    }
    return present > 0
        ? Finding.ok(PRESENT, count + ".")
        : new Finding(
            PRESENT,
            Finding.Grade.FAILED,
            count + ", so the probe would call anything gone.",
            "Check how records are fetched, and what the account may read.");
  }

  private Finding probeAbsent() {
    Answer answer = ask(List.of(source.absentId())).get(0);
    if (answer instanceof Answer.Unknown unknown) {
      return new Finding(
          ABSENT,
          Finding.Grade.FAILED,
          "It got no usable answer (" + unknown.reason() + "), so no deletion could be confirmed.",
          CHECK_ACCESS);
    }
    if (answer instanceof Answer.Present) {
      return new Finding(
          ABSENT,
          Finding.Grade.FAILED,
          "An ID that names nothing was found, so no deletion would be seen.",
          "Check how records are fetched, and how the source marks one that is gone.");
    }
    return answer instanceof Answer.Gone
        ? Finding.ok(ABSENT, "It is gone.")
        : new Finding(
            ABSENT,
            Finding.Grade.WARNING,
            "It is denied rather than gone. Deletions work, but count as lost access and return without review.",
            "If every probe is denied, check what the account may read.");
  }

  private List<Answer> ask(List<String> ids) {
    List<Answer> answers = new ArrayList<>();
    Asker.look(
        source,
        ids.stream().map(id -> new Question(Hash.ZERO, id, Version.NONE)).toList(),
        (question, answer) -> answers.add(answer));
    return answers;
  }

  private Finding readFeed() {
    Pull.Feeding feeding = pull.feeding();
    if (feeding == null) {
      return Finding.ok(
          FEED,
          "%s, so a removal may wait for a pass, every %s."
              .formatted(
                  source.feed().isPresent() ? "It is turned off" : "There is none",
                  Units.format(pull.cadence())));
    }
    SourceLedger known = ledger;
    if (known == null) {
      return notStarted();
    }
    Optional<Locks.Held> turn = known.ledger().locks().tryAcquire(FeedRead.lockName(known));
    if (turn.isEmpty()) {
      return Finding.ok(FEED, "Another job is reading it, so it was not tried.");
    }
    try (Locks.Held unused = turn.get()) {
      return readFeed(feeding.feed(), known.read(tables -> tables.feed().read()));
    }
  }

  private static Finding readFeed(Feed feed, FeedLog.Entry entry) {
    String position = entry.position();
    if (position == null) {
      return entry.refused()
          ? new Finding(
              FEED,
              Finding.Grade.WARNING,
              "The source has refused this account a feed, so a removal waits for a pass.",
              "Grant the rights that the source's page in the manual names.")
          : notStarted();
    }
    AtomicBoolean expired = new AtomicBoolean();
    Checks.untilEnough(() -> expired.set(feed.read(position, new Peek()) != Feed.End.DRAINED));
    return expired.get()
        ? new Finding(
            FEED,
            Finding.Grade.WARNING,
            "Its position has expired.",
            "The next sync takes a new one, and reconciles in full.")
        : Finding.ok(FEED, "It can be read. It misses " + feed.misses() + ".");
  }

  private static Finding notStarted() {
    return Finding.ok(FEED, "It was not tried, since only a sync starts it.");
  }

  private static void stop(Object page) {
    throw new Checks.Enough();
  }

  private final class Sample implements Source.Listing {
    @Override
    public void add(String id, @Nullable String version) {
      SourceLedger known = ledger;
      // An erased record is never fetched.
      if (listed.size() < SAMPLE
          && (known == null
              || known
                  .read(tables -> tables.records().find(known.keyOf(id)))
                  .map(record -> record.state() != State.ERASED)
                  .orElse(true))) {
        listed.add(id);
      }
      // A listing that every sync makes is cheap, and what is wrong with it may come last.
      if (listed.size() >= SAMPLE && !pull.everySync()) {
        throw new Checks.Enough();
      }
    }

    @Override
    public void warn(Advice warning) {
      warnings.add(warning);
    }

    @Override
    public void unreadable(String idPrefix, Problem why) {
      warn(Advice.of(why));
    }

    @Override
    public void checkpoint(String resumeAt) {}

    @Override
    public void asOf(Instant time) {}
  }

  /**
   * It leaves at the first sign of life. Returning from {@code reached} would acknowledge events.
   */
  private static final class Peek implements Feed.Reader {
    @Override
    public void events(List<Source.Event> page) {
      throw new Checks.Enough();
    }

    @Override
    public void container(String id) {
      throw new Checks.Enough();
    }

    @Override
    public void anything() {
      throw new Checks.Enough();
    }

    @Override
    public void reached(String position) {
      throw new Checks.Enough();
    }
  }
}
