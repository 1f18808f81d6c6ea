package dev.staygone.erase;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.ErasureLog;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What was asked, and what each copy's read-back found. It holds no content and no ID.
 *
 * @param ledger the installation that it is from
 * @param notCovered what no request reaches
 */
public record Receipt(
    int format,
    String request,
    Status status,
    String ledger,
    ErasureLog.Basis basis,
    String requestedBy,
    @Nullable String reference,
    Instant requestedAt,
    @Nullable Instant completedAt,
    List<Source> sources,
    List<ErasureLog.Reading> copies,
    String notCovered) {
  private static final String NOT_COVERED =
      "The sources themselves, backups of the ledger or of any sink, a store that a sink pointed at earlier, and whatever was exported or read out before.";

  /** Whether every copy has been read back clean. */
  public enum Status {
    COMPLETE,
    PENDING
  }

  /**
   * One source's records.
   *
   * @param held how many of them the ledger had anything of
   * @param keys their keyed hashes, which only this installation can match to an ID
   * @param logLink of the request's entry in the source's decision log
   */
  public record Source(String source, long records, long held, List<Hash> keys, Hash logLink) {}

  static Receipt read(Ledger ledger, String id) {
    Map<Integer, String> names =
        ledger.sources().stream().collect(Collectors.toMap(SourceLedger::id, SourceLedger::name));
    return ledger.read(
        shared -> {
          ErasureLog log = shared.erasures();
          ErasureLog.Request request =
              log.find(id)
                  .orElseThrow(
                      () ->
                          Problem.notFound(
                              "There is no such erasure request.",
                              "See them with: staygone erasures list"));
          List<ErasureLog.Erased> all = log.records(id);
          List<Source> sources = new ArrayList<>();
          log.links(id)
              .forEach(
                  (source, link) -> {
                    List<ErasureLog.Erased> own =
                        all.stream().filter(one -> one.source() == source).toList();
                    sources.add(
                        new Source(
                            requireNonNull(names.get(source)),
                            own.size(),
                            own.stream().filter(ErasureLog.Erased::held).count(),
                            own.stream().map(ErasureLog.Erased::key).toList(),
                            link));
                  });
          return new Receipt(
              1,
              id,
              request.completedAt() == null ? Status.PENDING : Status.COMPLETE,
              ledger.id(),
              request.basis(),
              request.requestedBy(),
              request.reference(),
              request.requestedAt(),
              request.completedAt(),
              sources,
              log.readings(id),
              NOT_COVERED);
        });
  }
}
