package dev.staygone.app.erasure;

import dev.staygone.app.config.Config;
import dev.staygone.engine.Engine;
import dev.staygone.erase.ErasureSelection;
import dev.staygone.erase.Erasures;
import dev.staygone.erase.Mentions;
import dev.staygone.erase.NearMatch;
import dev.staygone.erase.Receipt;
import dev.staygone.erase.RecordName;
import dev.staygone.erase.RegisteredCopy;
import dev.staygone.ledger.ErasureLog;
import dev.staygone.ledger.Operator;
import dev.staygone.spi.Problem;
import dev.staygone.spi.internal.EnumNames;
import dev.staygone.storage.LocalFiles;
import dev.staygone.work.Progress;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Erasure as the command line, the API and the console offer it: each answer comes with its
 * receipt.
 */
public final class ErasureDesk {
  private final Engine engine;
  private final Config config;
  private final SigningKey key;
  private final Erasures erasures;

  public ErasureDesk(Engine engine, Config config, SigningKey key) {
    this.engine = engine;
    this.config = config;
    this.key = key;
    this.erasures =
        new Erasures(
            engine,
            new Erasures.Setup(
                List.of(new RegisteredCopy("snapshots", new Snapshots(engine))),
                config.foreignSinks(),
                this::receipt,
                config.erasure().backupLifetime()));
  }

  /**
   * Where a request stands.
   *
   * @param notice says that nothing was held, or nothing under some of the IDs
   * @param nearMatches what may have been meant. Only the answer to the request itself has them.
   * @param receipt the path of its signed receipt
   * @param held how many of the records the ledger had anything of. The others are only barred.
   */
  public record Report(
      @Nullable String notice,
      List<NearMatch> nearMatches,
      List<Receipt.Shortfall> exceptions,
      Receipt.Status status,
      String request,
      @Nullable Instant deadline,
      String receipt,
      long records,
      long held,
      List<ErasureLog.Reading> copies,
      List<String> warnings) {}

  /** Of {@code erasures resume}: the requests that were pending. */
  public record Resumed(List<Report> requests) {}

  /** Of {@code erasures list}. */
  public record Listed(Stream<ErasureLog.Request> requests, @Nullable String next) {}

  /** Of {@code receipt key}. */
  public record Key(String publicKey) {}

  /** The same, paging as that engine does. */
  public ErasureDesk with(Engine other) {
    return new ErasureDesk(other, config, key);
  }

  public Erasures requests() {
    return erasures;
  }

  public VerifyingKey publicKey() {
    return key.publicHalf();
  }

  /** Takes either IDs with their source, or a subject with or without one. */
  public ErasureSelection select(
      @Nullable String source, List<String> ids, @Nullable String subject) {
    if (subject != null && ids.isEmpty()) {
      return erasures.bySubject(source, subject);
    }
    if (subject != null || source == null) {
      throw Problem.badInput(
          "A request names either a source and its IDs, or a subject.", "Give one of the two.");
    }
    return erasures.byIds(source, ids);
  }

  /** Takes records that each name their source. */
  public ErasureSelection select(List<RecordName> records) {
    return erasures.byNames(records);
  }

  /**
   * Commits a request. Unless told to wait, it leaves the copies to the next run, which many
   * requests can share.
   */
  public Report erase(ErasureSelection selection, Operator operator, boolean wait) {
    String request = erasures.request(selection, operator);
    if (wait) {
      erasures.resume();
    } else {
      engine.page();
    }
    Receipt receipt = receipt(request).receipt();
    return report(
        receipt, selection.nothingHeld(receipt.countHeld()).orElse(null), selection.nearMatches());
  }

  public Resumed resume() {
    List<ErasureLog.Request> pending = erasures.pending();
    erasures.resume();
    return new Resumed(pending.stream().map(request -> report(request.id())).toList());
  }

  public Report report(String request) {
    Receipt receipt = receipt(request).receipt();
    return report(
        receipt, receipt.countHeld() == 0 ? Receipt.nothingHeld(receipt.basis()) : null, List.of());
  }

  private Report report(Receipt receipt, @Nullable String notice, List<NearMatch> nearMatches) {
    return new Report(
        notice,
        nearMatches,
        receipt.exceptions(),
        receipt.status(),
        receipt.request(),
        receipt.deadline(),
        fileOf(receipt.request()).toString(),
        receipt.countRecords(),
        receipt.countHeld(),
        receipt.copies(),
        Stream.concat(
                Stream.ofNullable(notice),
                receipt.notSearched().stream().map(Receipt.NotSearched::detail))
            .toList());
  }

  /** A request as one printable page of HTML. */
  public String page(String request) {
    return ReportPage.html(receipt(request), engine.ledger().now());
  }

  /** Every record that holds a text. */
  public Mentions.Found mentions(String text, Progress progress) {
    return new Mentions(
            engine,
            Map.of("snapshots", new Snapshots(engine)::forEachText),
            config.foreignSinks().keySet())
        .find(text, progress);
  }

  /** A complete receipt stays as it was signed, also where an earlier release wrote it. */
  private boolean isFiled(String request) {
    try {
      SignedReceipt.Verified filed = SignedReceipt.verify(fileOf(request), key.publicHalf());
      return filed.request().equals(request)
          && filed.status().equals(EnumNames.of(Receipt.Status.COMPLETE));
    } catch (Problem absentOrDamaged) {
      return false;
    }
  }

  /** Signs what the ledger says now, and brings the receipt's file up to it. */
  public SignedReceipt receipt(String request) {
    // Under a lock, so that a pending receipt never replaces a complete one.
    return engine
        .ledger()
        .locks()
        .holding(
            "receipts",
            () -> {
              SignedReceipt signed = SignedReceipt.sign(erasures.receipt(request), key);
              if (signed.receipt().status() != Receipt.Status.COMPLETE || !isFiled(request)) {
                LocalFiles.writePrivately(fileOf(signed.receipt().request()), signed.text());
              }
              return signed;
            });
  }

  private Path fileOf(String request) {
    return config.dataDir().resolve("receipts").resolve(request + ".json");
  }
}
