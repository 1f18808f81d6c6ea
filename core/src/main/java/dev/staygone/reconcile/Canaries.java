package dev.staygone.reconcile;

import dev.staygone.ledger.Bucket;
import dev.staygone.ledger.Halt;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Paged;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Tables;
import dev.staygone.ledger.Version;
import dev.staygone.spi.Answer;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Source;
import dev.staygone.sync.Asker;
import dev.staygone.sync.Run;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Step 5: records that should exist. A probe that cannot find them would call anything gone, as one
 * with a wrong URL or a lost scope does.
 */
public final class Canaries {
  private static final int BEFORE = 3;
  private static final int AFTER = 2;
  private static final int POOL = 64;

  private final Source source;
  private final List<Question> chosen;
  private final boolean waived;

  /** Whether the probes between two sets of canaries are acted on. */
  public enum Belief {
    BELIEVED,
    GONE,
    UNKNOWN,
    NONE_LEFT,
    /** More would be deleted than the allowance has left. */
    TOO_MANY;

    /** The halt that this leads to, if any. */
    Halt.@Nullable Trigger trigger() {
      return switch (this) {
        case GONE -> Halt.Trigger.CANARIES_GONE;
        case NONE_LEFT -> Halt.Trigger.NO_CANARY;
        case TOO_MANY -> Halt.Trigger.OVER_ALLOWANCE;
        case BELIEVED, UNKNOWN -> null;
      };
    }
  }

  private Canaries(Source source, List<Question> chosen, boolean waived) {
    this.source = source;
    this.chosen = chosen;
    this.waived = waived;
  }

  /** Takes records that were just listed or, where there are none, live ones of other buckets. */
  static Canaries forPass(Run run, Scope scope, List<String> listedIds) {
    SourceLedger ledger = run.ledger();
    List<Question> pool =
        listedIds.stream()
            .distinct()
            .map(id -> new Question(ledger.keyOf(id), id, Version.NONE))
            .toList();
    Map<Hash, LedgerRecord> known =
        ledger.read(tables -> tables.records().find(pool.stream().map(Question::key).toList()));
    // A listing may show what a probe never finds, such as a trashed page, so live ones go first.
    List<Question> live = new ArrayList<>();
    List<Question> unseen = new ArrayList<>();
    for (Question question : shuffled(run, pool)) {
      LedgerRecord record = known.get(question.key());
      if (record == null || record.isLive()) {
        (record == null ? unseen : live).add(question);
      }
    }
    live.addAll(unseen);
    if (live.isEmpty() && scope.isWhole()) {
      live.addAll(pool);
    } else if (live.isEmpty()) {
      Set<Integer> listed = scope.ids();
      live.addAll(
          unsuspected(
              run, record -> record.bucket() != Bucket.WHOLE && !listed.contains(record.bucket())));
    }
    return new Canaries(run.source(), live, false);
  }

  /** Takes some of these, which were just listed. */
  public static Canaries among(Run run, List<Question> listed) {
    return new Canaries(run.source(), shuffled(run, listed), false);
  }

  /** Takes live records that are under no suspicion. The waiver counts only if there are none. */
  static Canaries fromLedger(Run run, boolean waived) {
    return new Canaries(run.source(), unsuspected(run, record -> true), waived);
  }

  private static List<Question> unsuspected(Run run, Predicate<LedgerRecord> fit) {
    List<Question> pool = new ArrayList<>();
    for (List<LedgerRecord> page :
        Paged.<LedgerRecord, Hash>pages(
            Hash.ZERO,
            after -> run.ledger().read(tables -> tables.records().unsuspected(after, POOL)),
            LedgerRecord::key)) {
      page.stream().filter(fit).map(Question::about).forEach(pool::add);
      if (pool.size() >= BEFORE + AFTER) {
        break;
      }
    }
    return shuffled(run, pool);
  }

  /** Differently each time, so that a few records that are really gone do not halt every pass. */
  private static List<Question> shuffled(Run run, List<Question> pool) {
    List<Question> order = new ArrayList<>(pool);
    Collections.shuffle(order, new Random(run.ledger().read(Tables::state).counter()));
    return order;
  }

  boolean isEmpty() {
    return chosen.isEmpty();
  }

  public Belief before() {
    return ask(chosen.subList(0, Math.min(BEFORE, chosen.size())));
  }

  /** Asks about ones that were present before, since any others may have been gone all along. */
  public Belief after() {
    return ask(chosen.subList(0, Math.min(AFTER, chosen.size())));
  }

  private Belief ask(List<Question> some) {
    if (some.isEmpty()) {
      return waived ? Belief.BELIEVED : Belief.NONE_LEFT;
    }
    List<Question> present = new ArrayList<>();
    List<Question> unknown = new ArrayList<>();
    Asker.look(
        source,
        List.copyOf(some),
        (question, answer) -> {
          if (answer instanceof Answer.Present) {
            present.add(question);
          } else if (answer instanceof Answer.Unknown) {
            unknown.add(question);
          }
        });
    chosen.sort(Comparator.comparing(question -> !present.contains(question)));
    if (!present.isEmpty()) {
      return Belief.BELIEVED;
    }
    return unknown.isEmpty() ? Belief.GONE : Belief.UNKNOWN;
  }
}
