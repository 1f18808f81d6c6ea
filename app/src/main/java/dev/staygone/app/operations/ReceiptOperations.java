package dev.staygone.app.operations;

import dev.staygone.app.erasure.ReportPage;
import dev.staygone.app.erasure.SignedReceipt;
import dev.staygone.app.erasure.SigningKey;
import dev.staygone.app.erasure.VerifyingKey;
import dev.staygone.erase.Receipt;
import dev.staygone.ledger.Ledger;
import dev.staygone.spi.Problem;
import dev.staygone.spi.internal.EnumNames;
import dev.staygone.storage.LocalFiles;
import dev.staygone.storage.lock.Locks;
import java.nio.file.Path;

/** Signs erasure receipts, and keeps each one's file in the data folder up to date. */
public final class ReceiptOperations {
  private final Ledger ledger;
  private final SigningKey key;
  private final Path folder;

  ReceiptOperations(Ledger ledger, SigningKey key, Path dataDir) {
    this.ledger = ledger;
    this.key = key;
    this.folder = dataDir.resolve("receipts");
  }

  /** The result of {@code receipt key}, in PEM form. */
  public record Key(String publicKey) {}

  public VerifyingKey publicKey() {
    return key.publicHalf();
  }

  /** What the ledger says about a request now. It is not signed, and no file is written. */
  public Receipt read(String request) {
    return Receipt.read(ledger, request);
  }

  /** Signs what the ledger says now, and updates the receipt's file. */
  public SignedReceipt sign(String request) {
    // Under a lock, so that a pending receipt never replaces a complete one.
    try (Locks.Held unused = ledger.locks().acquire("receipts")) {
      SignedReceipt signed = SignedReceipt.sign(read(request), key);
      if (signed.receipt().status() != Receipt.Status.COMPLETE || !hasCompleteFile(request)) {
        LocalFiles.writePrivately(fileOf(signed.receipt().request()), signed.text());
      }
      return signed;
    }
  }

  /** A request's report, as one printable page of HTML. */
  public String reportPage(String request) {
    return ReportPage.html(sign(request), ledger.now());
  }

  /** A complete receipt is never rewritten, even if an earlier release signed it. */
  private boolean hasCompleteFile(String request) {
    try {
      SignedReceipt.Verified filed = SignedReceipt.verify(fileOf(request), key.publicHalf());
      return filed.request().equals(request)
          && filed.status().equals(EnumNames.of(Receipt.Status.COMPLETE));
    } catch (Problem absentOrDamaged) {
      return false;
    }
  }

  Path fileOf(String request) {
    return folder.resolve(request + ".json");
  }
}
