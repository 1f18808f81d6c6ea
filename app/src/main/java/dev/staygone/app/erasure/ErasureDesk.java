package dev.staygone.app.erasure;

import dev.staygone.app.config.Config;
import dev.staygone.app.json.Json;
import dev.staygone.engine.Engine;
import dev.staygone.erase.Erasures;
import dev.staygone.erase.Receipt;
import dev.staygone.erase.Registered;
import dev.staygone.erase.Selection;
import dev.staygone.ledger.ErasureLog;
import dev.staygone.ledger.LocalFiles;
import dev.staygone.ledger.Operator;
import dev.staygone.spi.Names;
import dev.staygone.spi.Problem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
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
                config.erasure().subjectFields(),
                List.of(new Registered("snapshots", new Snapshots(engine))),
                config.foreignSinks(),
                this::file,
                config.erasure().backupLifetime()));
  }

  /**
   * Where a request stands.
   *
   * @param receipt the path of its signed receipt
   * @param held how many of the records the ledger had anything of. The others are only barred.
   */
  public record Report(
      Receipt.Status status,
      String request,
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
  public Selection select(@Nullable String source, List<String> ids, @Nullable String subject) {
    if (subject != null && ids.isEmpty()) {
      return erasures.bySubject(source, subject);
    }
    if (subject != null || source == null) {
      throw Problem.badInput(
          "A request names either a source and its IDs, or a subject.", "Give one of the two.");
    }
    return erasures.byIds(source, ids);
  }

  /**
   * Commits a request. Unless told to wait, it leaves the copies to the next run, which many
   * requests can share.
   */
  public Report erase(Selection selection, Operator operator, boolean wait) {
    String request = erasures.request(selection, operator);
    if (wait) {
      erasures.resume();
    } else {
      engine.page();
    }
    return report(request, selection.warnings());
  }

  public Resumed resume() {
    List<ErasureLog.Request> pending = erasures.pending();
    erasures.resume();
    return new Resumed(pending.stream().map(request -> report(request.id())).toList());
  }

  public Report report(String request) {
    return report(request, List.of());
  }

  private Report report(String request, List<String> warnings) {
    Receipt receipt = receipt(request).receipt();
    return new Report(
        receipt.status(),
        request,
        fileOf(request).toString(),
        receipt.sources().stream().mapToLong(Receipt.Source::records).sum(),
        receipt.sources().stream().mapToLong(Receipt.Source::held).sum(),
        receipt.copies(),
        warnings);
  }

  /** A complete receipt stays as it was signed, also where an earlier release wrote it. */
  private void file(String request) {
    try {
      if (Json.MAPPER
          .readTree(fileOf(request).toFile())
          .at("/receipt/status")
          .asText()
          .equals(Names.of(Receipt.Status.COMPLETE))) {
        return;
      }
    } catch (IOException absentOrDamaged) {
      // It is written below.
    }
    receipt(request);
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
              LocalFiles.writePrivately(fileOf(signed.receipt().request()), signed.text());
              return signed;
            });
  }

  private Path fileOf(String request) {
    return config.dataDir().resolve("receipts").resolve(request + ".json");
  }
}
