package dev.staygone.ledger;

import static java.util.Objects.requireNonNull;

import dev.staygone.gate.DeletionCause;
import dev.staygone.gate.LifecycleState;
import dev.staygone.gate.Witness;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.internal.Units;
import dev.staygone.storage.Pagination;
import dev.staygone.storage.SipHash;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Forgets old deletions, after which a write to their IDs is applied like any other. A preview
 * chooses the witnesses and returns a token. An operator approves exactly those witnesses with that
 * token.
 */
public final class WitnessRemoval {
  /** One removal is one transaction, for which the source's deletions must wait. */
  public static final int MOST = 100_000;

  private static final Pattern TOKEN = Pattern.compile("(\\p{XDigit}{1,15})-\\p{XDigit}{32}");

  private WitnessRemoval() {}

  /**
   * What an approval would remove.
   *
   * @param restorable how many of them could still be restored
   * @param more whether further witnesses wait for another removal
   * @param token what to approve, or null if there is nothing to remove
   * @param witnesses read from the ledger as the stream is consumed
   */
  public record Preview(
      String source,
      Instant deletedBefore,
      long count,
      long restorable,
      boolean more,
      @Nullable String token,
      Stream<Entry> witnesses) {}

  /** One witness of a preview. */
  public record Entry(String id, long generation, Instant deletedAt, DeletionCause cause) {}

  /** What an approval removed. */
  public record Report(String source, long removed, String approvedBy) {}

  private record Plan(List<Hash> keys, long restorable, boolean more, String token) {}

  /**
   * Changes nothing.
   *
   * @param olderThan the source's {@code max_staleness} if null, and never less
   */
  public static Preview preview(SourceLedger source, @Nullable Duration olderThan) {
    Instant now = source.ledger().now();
    Instant before =
        now.minus(olderThan == null ? maxStaleness(source) : olderThan)
            .truncatedTo(ChronoUnit.MILLIS);
    requireOldEnough(source, before, now);
    Plan plan = source.read(tx -> plan(tx, before));
    return new Preview(
        source.name(),
        before,
        plan.keys().size(),
        plan.restorable(),
        plan.more(),
        plan.keys().isEmpty() ? null : plan.token(),
        Pagination.items(
                Hash.ZERO,
                after -> source.read(tx -> new RemovableWitnesses(tx).removable(before, after)),
                LedgerRecord::key)
            .limit(plan.keys().size())
            .map(WitnessRemoval::entry));
  }

  /** Removes the witnesses of the preview that gave this token, or none if any has changed. */
  public static Report approve(SourceLedger source, String token, Operator operator) {
    if (operator.name().isBlank()) {
      throw Problem.badInput(
          "Removing witnesses needs a person's approval.", "Say who approves it.");
    }
    Matcher parts = TOKEN.matcher(token);
    if (!parts.matches()) {
      throw Problem.badInput(
          "That is not the token of a preview.", "Preview the removal, and give its token whole.");
    }
    Instant before = Instant.ofEpochMilli(Long.parseLong(parts.group(1), 16));
    return source.write(
        tx -> {
          requireOldEnough(source, before, tx.now());
          Plan plan = plan(tx, before);
          if (!plan.token().equals(token)) {
            throw Problem.badInput(
                "The witnesses of source '%s' are not those of that preview, so none was removed."
                    .formatted(source.name()),
                "Preview the removal again, and approve its new token.");
          }
          new RemovableWitnesses.Writer(tx).remove(plan.keys());
          if (source.isPulled()) {
            // The witnesses' sequence numbers made fetches that are still under way too old. A new
            // pass number does that now.
            tx.beginPass();
          }
          String subject =
              "%d witnesses from before %s, preview %s"
                  .formatted(plan.keys().size(), before, token);
          tx.decisions().add(operator, Decisions.Action.REMOVE_WITNESSES, subject, null);
          return new Report(source.name(), plan.keys().size(), operator.name());
        });
  }

  private static Plan plan(ReadTransaction tx, Instant before) {
    SipHash hasher = tx.source().ledger().hasher("witnesses/" + tx.source().keyName());
    Hash digest = new Hash(0, before.toEpochMilli());
    List<Hash> keys = new ArrayList<>();
    long restorable = 0;
    boolean more = false;
    for (List<LedgerRecord> page :
        Pagination.pages(
            Hash.ZERO,
            after -> new RemovableWitnesses(tx).removable(before, after),
            LedgerRecord::key)) {
      List<LedgerRecord> taken = page.subList(0, Math.min(page.size(), MOST - keys.size()));
      for (LedgerRecord row : taken) {
        // Any change of a record adds a history event, and so changes this digest.
        digest =
            hasher.hash(
                ByteBuffer.allocate(2 * Hash.BYTES + Long.BYTES)
                    .put(digest.bytes())
                    .put(row.key.bytes())
                    .putLong(row.lastEvent)
                    .array());
        keys.add(row.key);
        restorable += row.state == LifecycleState.DELETED && row.liveSince != 0 ? 1 : 0;
      }
      if (taken.size() < page.size()) {
        more = true;
        break;
      }
    }
    return new Plan(keys, restorable, more, Long.toHexString(before.toEpochMilli()) + "-" + digest);
  }

  private static Entry entry(LedgerRecord row) {
    Witness witness = requireNonNull(row.witness);
    return new Entry(row.id(), witness.generation(), witness.at(), witness.cause());
  }

  private static Duration maxStaleness(SourceLedger source) {
    Duration declared = source.policy().maxStaleness();
    if (declared == null) {
      throw Problem.badInput(
          "Source '%s' declares no max_staleness, so a read of any age may still be written back, and every witness is needed."
              .formatted(source.name()),
          "Keep the witnesses, or set the source's max_staleness to the oldest read that any writer, queue or backup could present.");
    }
    return declared;
  }

  private static void requireOldEnough(SourceLedger source, Instant before, Instant now) {
    Duration declared = maxStaleness(source);
    if (before.isAfter(now.minus(declared))) {
      throw Problem.badInput(
          "Source '%s' has a max_staleness of %s, and a younger witness may still have a write to refuse."
              .formatted(source.name(), Units.format(declared)),
          "Preview the removal of witnesses that are at least that old.");
    }
  }
}
