package dev.staygone.erase;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.ErasureLog;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What was asked, and what each copy's read-back found. It holds no content and no ID.
 *
 * @param ledger the installation that it is from
 * @param deadline null for a request from before deadlines were kept
 * @param exceptions each source that was not searched, and each copy that was checked by less than
 *     a query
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
    @Nullable Instant deadline,
    @Nullable Instant completedAt,
    List<Shortfall> exceptions,
    List<Source> sources,
    List<NotSearched> notSearched,
    List<ErasureLog.Reading> copies,
    String notCovered) {
  private static final String NOT_COVERED =
      "The source systems themselves, and whatever was exported or read out before.";

  /** Whether every copy has been read back clean. */
  public enum Status {
    COMPLETE,
    PENDING
  }

  /**
   * One source's records.
   *
   * @param held how many of them the ledger had data for
   * @param keys their keyed hashes, which only this installation can match to an ID
   * @param logLink the hash of the request's entry in the source's decision log
   */
  public record Source(String source, long records, long held, List<Hash> keys, Hash logLink) {}

  /**
   * A source that was not searched. If a count is given, only that many of its records were
   * skipped.
   */
  public record NotSearched(
      String source, ErasureLog.Omission why, @Nullable Long records, String detail) {
    static NotSearched of(String source, ErasureLog.Omission why, @Nullable Long records) {
      String detail =
          switch (why) {
            case NO_SUBJECT_FIELD -> "Source '%s' has no subject_field, so it was not searched.";
            case LEFT_THE_CONFIG ->
                "Source '%s' has left the config and had no subject_field, so it was not searched.";
            case NOT_NAMED -> "Source '%s' was not searched, since the request named another.";
            case FIELD_NOT_FOUND ->
                "No record of source '%s' has its subject_field, so none could match.";
            case NOT_FETCHED ->
                "Source '%s' has %s not yet fetched under its new settings, which could only be searched in their old form.";
            case PURGED_UNREAD ->
                "Source '%s' has %s purged before subjects were kept, which could not be searched. Only IDs and history are left of them.";
            case OTHER_IDS ->
                "Source '%s' reads the same place under other IDs, so it was not searched.";
            case OTHER_CONTENT ->
                "Source '%s' reads the same place and has %s with the same ID and other content, which this request did not erase.";
            case NOT_RECORDED -> "Source '%s' was not searched.";
          };
      return new NotSearched(
          source,
          why,
          records,
          detail.formatted(
              source, records + (Objects.equals(records, 1L) ? " record" : " records")));
    }
  }

  /**
   * An exception on the receipt: a place where the records may still be.
   *
   * @param until when the copy is due to be gone, if that is known
   */
  public record Shortfall(Kind kind, String name, String detail, @Nullable Instant until) {
    public enum Kind {
      NOT_SEARCHED,
      PENDING,
      ON_A_PERSONS_WORD,
      NOT_CHECKED
    }

    public String inWords() {
      return (kind == Kind.NOT_SEARCHED ? detail : name + ": " + detail)
          + (until == null ? "" : " That ends by " + until.truncatedTo(ChronoUnit.SECONDS) + ".");
    }

    private static Shortfall of(NotSearched source) {
      return new Shortfall(Kind.NOT_SEARCHED, "source " + source.source(), source.detail(), null);
    }

    private static Optional<Shortfall> of(ErasureLog.Reading copy) {
      if (copy.state() == ErasureLog.CopyState.PENDING) {
        return Optional.of(
            new Shortfall(Kind.PENDING, copy.copy(), copy.verified(), copy.expires()));
      }
      String why = copy.notVerified().isEmpty() ? copy.verified() : copy.notVerified();
      return switch (copy.checked()) {
        case BYTES, QUERY -> Optional.empty();
        case WORD ->
            Optional.of(new Shortfall(Kind.ON_A_PERSONS_WORD, copy.copy(), why, copy.expires()));
        case NONE -> Optional.of(new Shortfall(Kind.NOT_CHECKED, copy.copy(), why, copy.expires()));
      };
    }
  }

  public long countRecords() {
    return sources.stream().mapToLong(Source::records).sum();
  }

  public long countHeld() {
    return sources.stream().mapToLong(Source::held).sum();
  }

  public static String nothingHeld(ErasureLog.Basis basis) {
    return basis == ErasureLog.Basis.SUBJECT
        ? "Nothing was held of that subject in the sources that were searched."
        : "Nothing was held under those IDs.";
  }

  public static Receipt read(Ledger ledger, String id) {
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
          List<NotSearched> notSearched =
              log.unsearched(id).stream()
                  .map(
                      one ->
                          NotSearched.of(
                              requireNonNull(names.get(one.source())), one.why(), one.records()))
                  .toList();
          List<ErasureLog.Reading> copies = log.readings(id);
          return new Receipt(
              1,
              id,
              request.completedAt() == null ? Status.PENDING : Status.COMPLETE,
              ledger.id(),
              request.basis(),
              request.requestedBy(),
              request.reference(),
              request.requestedAt(),
              request.deadline(),
              request.completedAt(),
              Stream.concat(
                      notSearched.stream().map(Shortfall::of),
                      copies.stream().flatMap(copy -> Shortfall.of(copy).stream()))
                  .toList(),
              sources,
              notSearched,
              copies,
              NOT_COVERED);
        });
  }
}
