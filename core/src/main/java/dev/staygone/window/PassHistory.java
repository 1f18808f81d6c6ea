package dev.staygone.window;

import dev.staygone.reconcile.tables.Buckets;
import dev.staygone.reconcile.tables.PassLog;
import dev.staygone.registry.RegisteredSource;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A source's reconciliation in detail. A pushed source has none.
 *
 * @param latest oldest first
 */
public record PassHistory(List<Part> buckets, List<Ended> latest) {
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

  public static PassHistory read(RegisteredSource source) {
    return source
        .ledger()
        .read(
            tx -> {
              List<Ended> latest = new ArrayList<>();
              PassLog.in(tx)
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
              return new PassHistory(
                  Buckets.in(tx).all().stream()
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
