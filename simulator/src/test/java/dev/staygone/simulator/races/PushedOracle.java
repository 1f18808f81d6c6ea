package dev.staygone.simulator.races;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.gate.Reason;
import dev.staygone.ledger.ChangeResult;
import dev.staygone.ledger.PushedChange;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.simulator.Invariant;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Checks the ledger against what a pushed source's writers and operators have sent. */
final class PushedOracle {
  private final Observed ledger;
  private final List<String> ids;

  /** For each record, the generation up to which a deletion rejects writes. */
  private final Map<String, Long> barred = new HashMap<>();

  /** For each batch, the IDs of the writes that a deletion rejected. */
  private final IdentityHashMap<Intent.Send, Set<String>> stale = new IdentityHashMap<>();

  private boolean paused;

  PushedOracle(Observed ledger, List<String> ids) {
    this.ledger = ledger;
    this.ids = ids;
  }

  /** Judges the ledger as a commit has left it. */
  void committed(Intent intent, boolean acted, SourceLedger mirror, ReadTransaction transaction) {
    Map<String, ObservedRecord> changed = ledger.update(mirror, transaction);
    for (String id : ids) {
      if (ledger.isErased(id)) {
        continue;
      }
      ObservedRecord now = ledger.of(id).now();
      ObservedRecord before = changed.getOrDefault(id, now);
      if (acted && intent instanceof Intent.Send send) {
        send.pushes().stream()
            .filter(push -> push.id().equals(id))
            .forEach(push -> checkTaken(send, push, before, now));
      }
      if (acted && intent.equals(new Intent.Delete(id)) && now.isLive()) {
        throw Invariant.MISSED.violated(id + " is live after an operator deleted it");
      }
      if (!before.equals(now)) {
        checkChange(id, before, now, acted ? intent : new Intent.Routine());
      }
    }
    paused = transaction.state().pause().isPresent();
  }

  /** A change that no rule rejects or holds must take effect. */
  private void checkTaken(
      Intent.Send send, PushedChange push, ObservedRecord before, ObservedRecord now) {
    Long generation = push.generation();
    if (generation == null) {
      return;
    }
    if (push instanceof PushedChange.Write write) {
      SimContent content = now.page();
      if (content != null
          && generation > barred(push.id())
          && generation >= now.generation()
          && !content.readers().intersect(write.content().readers()).equals(content.readers())) {
        throw Invariant.WIDENED.violated(
            "a write at %d for %s left %s".formatted(generation, write.content().readers(), now));
      }
      if (paused) {
        return;
      }
      if (generation <= barred(push.id())) {
        stale.computeIfAbsent(send, unused -> new TreeSet<>()).add(push.id());
      } else if (generation > before.generation()
          && (!before.isDeleted() || (send.trusted() && write.recreate()))
          && !(now.isLive() && now.generation() == generation)) {
        throw Invariant.LOST.violated(
            "a sound write of %s at %d left it %s".formatted(push.id(), generation, now));
      }
    } else if (!before.isLive() || generation >= before.generation()) {
      barred.merge(push.id(), generation, Math::max);
      if (now.isLive()) {
        throw Invariant.MISSED.violated(
            "a deletion of %s at %d left it %s".formatted(push.id(), generation, now));
      }
    }
  }

  private void checkChange(String id, ObservedRecord before, ObservedRecord now, Intent intent) {
    String change = "%s went from %s to %s".formatted(id, before, now);
    boolean approved = intent instanceof Intent.Approve approve && approve.id().equals(id);
    PushedChange push =
        intent instanceof Intent.Send send
            ? send.pushes().stream().filter(one -> one.id().equals(id)).findFirst().orElse(null)
            : null;
    if (!now.isLive()) {
      boolean sent =
          push instanceof PushedChange.Delete
              && requireNonNullElse(push.generation(), -1L) >= before.generation();
      if (before.isLive() && !sent && !approved && !intent.equals(new Intent.Delete(id))) {
        throw Invariant.LOST.violated(change + ", and no one had deleted it");
      }
      barred.merge(id, before.generation(), Math::max);
      return;
    }
    if (push instanceof PushedChange.Write write && isNarrowedBy(write, before, now)) {
      return;
    }
    // A person can bring a record back at the very generation of its deletion.
    if ((approved || intent.equals(new Intent.Restore(id)))
        && now.generation() == before.generation()) {
      barred.put(id, Math.min(barred(id), now.generation() - 1));
      return;
    }
    if (now.generation() <= barred(id)) {
      throw Invariant.REVIVED.violated(change + ", after a deletion at " + barred(id));
    }
    if (before.isLive() && now.generation() <= before.generation()) {
      throw Invariant.REGRESSED.violated(change);
    }
    boolean marked =
        intent instanceof Intent.Send send
            && send.trusted()
            && push instanceof PushedChange.Write write
            && write.recreate();
    if (!approved && (push == null || (before.isDeleted() && !marked))) {
      throw Invariant.REVIVED.violated(change + " with no trusted path");
    }
  }

  /**
   * A held write that may be the newest removes the readers that it does not name, and does nothing
   * else.
   */
  private static boolean isNarrowedBy(
      PushedChange.Write write, ObservedRecord before, ObservedRecord now) {
    SimContent old = before.page();
    return old != null
        && requireNonNullElse(write.generation(), before.generation()) >= before.generation()
        && now.equals(
            new ObservedRecord(
                new SimContent(old.text(), old.readers().intersect(write.content().readers())),
                null,
                before.generation()));
  }

  /** The writer must be told of exactly the writes that were read before a deletion. */
  void reported(Intent.Send send, Stream<ChangeResult> records) {
    Set<String> expected = stale.getOrDefault(send, Set.of());
    List<String> told =
        records
            .filter(one -> one.reason() == Reason.OLDER_THAN_WITNESS)
            .map(ChangeResult::id)
            .sorted()
            .toList();
    if (!told.equals(List.copyOf(expected))) {
      throw Invariant.MISJUDGED.violated(
          "the writes of %s were older than a witness, and the report names %s"
              .formatted(expected, told));
    }
  }

  private long barred(String id) {
    return barred.getOrDefault(id, -1L);
  }
}
