package dev.staygone.app.operations;

import dev.staygone.app.config.Config;
import dev.staygone.doctor.Checkup;
import dev.staygone.doctor.Doctor;
import dev.staygone.engine.DeliveryMode;
import dev.staygone.engine.Engine;
import dev.staygone.operations.EngineSettings;
import dev.staygone.operations.Operations;
import java.nio.file.Path;

/**
 * The entry point that the command line, the API and the console use: core's operations, and those
 * that need the config or JSON.
 */
public final class AppOperations extends Operations {
  private final Engine engine;
  private final Config config;
  private final ReceiptOperations receipts;
  private final ErasureOperations erasures;

  AppOperations(
      Engine engine,
      EngineSettings settings,
      DeliveryMode mode,
      Config config,
      ReceiptOperations receipts) {
    super(engine, settings, mode);
    this.engine = engine;
    this.config = config;
    this.receipts = receipts;
    this.erasures = new ErasureOperations(engine, mode, erasureRequests(), receipts);
  }

  public ErasureOperations erasures() {
    return erasures;
  }

  public ReceiptOperations receipts() {
    return receipts;
  }

  public MentionOperations mentions() {
    return new MentionOperations(engine, config.foreignSinks());
  }

  public SnapshotOperations snapshots() {
    return new SnapshotOperations(engine);
  }

  public BackupOperations backups() {
    return new BackupOperations(erasureRequests(), config.dataDir());
  }

  /** Checks each source, sink and pager, and changes nothing. */
  public Checkup doctor() {
    return OfflineOperations.examine(config, new Doctor(engine.ledger(), null));
  }

  public Config config() {
    return config;
  }

  /** A folder for temporary files that are unlinked as soon as they are open. */
  public Path scratchFolder() {
    return engine.workspace().scratch();
  }
}
