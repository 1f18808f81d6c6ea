package dev.staygone.window;

import dev.staygone.ledger.PassLog;
import dev.staygone.mirror.Mirror;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A source's reconciliation in detail. A pushed source has none.
 *
 * @param latest oldest first
 */
public record Passes(List<Part> buckets, List<Ended> latest) {
  private static final int LATEST = 48;

  /** One bucket. */
  public record Part(String name, @Nullable Instant provenAsOf, boolean halted) {}

  /** One pass. */
  public record Ended(
      Instant at,
      PassLog.Ending ending,
      int buckets,
      long listed,
      long candidates,
      long cap,
      long deleted) {}

  public static Passes read(Mirror mirror) {
    return mirror
        .ledger()
        .read(
            tables -> {
              List<Ended> latest = new ArrayList<>();
              tables
                  .passLog()
                  .latestListings(LATEST)
                  .forEach(
                      pass -> {
                        PassLog.Figures found = pass.figures();
                        latest.add(
                            0,
                            new Ended(
                                pass.ended(),
                                pass.ending(),
                                found.buckets(),
                                found.listed(),
                                found.candidates(),
                                found.cap(),
                                found.deleted()));
                      });
              return new Passes(
                  tables.buckets().all().stream()
                      .map(
                          bucket ->
                              new Part(
                                  bucket.name(),
                                  bucket.complete() == null ? null : bucket.complete().asOf(),
                                  bucket.halt() != 0))
                      .toList(),
                  latest);
            });
  }
}
