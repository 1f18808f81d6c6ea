package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One source's tables, within one transaction. Only a {@link Transaction} may write to them. */
public sealed class Tables permits Transaction {
  final Sql sql;
  final SourceLedger source;
  private @Nullable SourceState state;

  Tables(Sql sql, SourceLedger source) {
    this.sql = sql;
    this.source = source;
  }

  public SourceState state() {
    if (state == null) {
      state = SourceState.read(sql, source);
    }
    return state;
  }

  /**
   * Whether the records were fetched under the settings that this process has. If not, their
   * readers cannot be believed.
   */
  public boolean hasCurrentSettings() {
    Hash stored = state().settings;
    Hash ours = source.settings();
    return ours == null ? !Hash.ZERO.equals(stored) : ours.equals(stored);
  }

  /** How many records were deleted, by any path, from one time up to another. */
  public long deletions(Instant from, Instant to) {
    return JournalEntry.deletions(this, from, to);
  }

  public Exports exports() {
    return new Exports(sql, source);
  }

  public WindowLog windows() {
    return new WindowLog(sql, source);
  }

  public boolean isPulled() {
    return source.isPulled();
  }

  public Records records() {
    return new Records(sql, source);
  }

  public Pictures pictures() {
    return new Pictures(this);
  }

  public Cache cache() {
    return new Cache(this);
  }

  public History history() {
    return new History(sql, source);
  }

  public Rejections rejections() {
    return new Rejections(sql, source);
  }

  public Holds holds() {
    return new Holds(sql, source);
  }

  public Questions questions() {
    return new Questions(sql, source);
  }

  public Buckets buckets() {
    return new Buckets(sql, source);
  }

  public SharedListing sharedListing() {
    return new SharedListing(sql, source);
  }

  public PassLog passLog() {
    return new PassLog(sql, source);
  }

  public Slices slices() {
    return new Slices(sql, source);
  }

  public FeedLog feed() {
    return new FeedLog(sql, source);
  }

  public Unreported unreported() {
    return new Unreported(sql, source);
  }

  /** This process's or, where it has no config for the source, the last that a config gave. */
  public Optional<SubjectField> subjectField() {
    return Optional.ofNullable(source.policy().subjectField())
        .or(() -> Optional.ofNullable(state().subjectField))
        .map(SubjectField::new);
  }

  public SubjectKeys subjectKeys() {
    return new SubjectKeys(this);
  }

  public Twins twins() {
    return new Twins(this);
  }

  public Containers containers() {
    return new Containers(sql, source);
  }

  public Waits waits() {
    return new Waits(sql, source);
  }

  public Requests requests() {
    return new Requests(sql, source);
  }

  public Allowance allowance() {
    return new Allowance(sql, source);
  }

  public Halts halts() {
    return new Halts(sql, source);
  }

  public Outbox outbox() {
    return new Outbox(sql, source);
  }

  public Backlog backlog() {
    return new Backlog(sql, source);
  }

  public AuditLog audits() {
    return new AuditLog(sql, source);
  }

  public Scrubs scrubs() {
    return new Scrubs(sql, source);
  }

  public Decisions decisions() {
    return new Decisions(sql, source);
  }

  public Catalog catalog() {
    return new Catalog(sql);
  }

  public Stores stores() {
    return new Stores(sql);
  }

  public Alerts alerts() {
    return new Alerts(sql);
  }

  public ErasureLog erasures() {
    return new ErasureLog(sql);
  }
}
