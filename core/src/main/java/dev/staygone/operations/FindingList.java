package dev.staygone.operations;

import static java.util.Objects.requireNonNull;

import dev.staygone.audit.AuditReport;
import dev.staygone.audit.Finding;
import dev.staygone.gate.DeletionCause;
import dev.staygone.spi.Hash;
import dev.staygone.spill.Cursor;
import dev.staygone.spill.Payloads;
import dev.staygone.spill.Spill;
import dev.staygone.storage.Pagination;
import dev.staygone.workspace.Workspace;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An audit's findings, on disk if they are many. Nothing may be added once it is read. */
public final class FindingList implements AutoCloseable {
  private static final int MOST_SORTED = 10_000;
  private static final int COUNT_BITS = 40;
  private static final List<Finding.Kind> KINDS = List.of(Finding.Kind.values());

  private final Spill spill;

  FindingList(Workspace workspace) {
    this.spill = workspace.spill();
  }

  public void add(Finding finding) {
    DeletionCause cause = finding.cause();
    Payloads.add(
        spill,
        Spill.position(((long) KINDS.indexOf(finding.kind()) << COUNT_BITS) + spill.count()),
        Payloads.of(finding.id()),
        Payloads.of(finding.kind().name()),
        Payloads.of(finding.rows()),
        finding.key().bytes(),
        Payloads.of(cause == null ? null : cause.name()));
  }

  private static Finding decode(ByteBuffer in) {
    return new Finding(
        Payloads.text(in),
        Finding.Kind.valueOf(Payloads.text(in)),
        requireNonNull(Payloads.numberOrNull(in)),
        Hash.of(Payloads.bytes(in)),
        Optional.ofNullable(Payloads.textOrNull(in)).map(DeletionCause::valueOf).orElse(null));
  }

  /** By kind and, unless they are too many to sort in memory, by ID. It may be called again. */
  public Stream<Finding> stream() {
    Cursor cursor = spill.read();
    Stream<Finding> all =
        Pagination.<Finding, Hash>items(
            Hash.ZERO,
            after -> cursor.take(Pagination.SIZE, (key, in) -> decode(in)),
            Finding::key);
    return spill.count() > MOST_SORTED
        ? all
        : all.sorted(Comparator.comparing(Finding::kind).thenComparing(Finding::id));
  }

  /** The IDs of the records that the store's own pipeline should index again. */
  public Stream<String> reindex() {
    return stream()
        .filter(
            finding ->
                finding.kind() == Finding.Kind.STALE || finding.kind() == Finding.Kind.MISSING)
        .map(Finding::id);
  }

  /** The report with its lists, which can be read once, and only while this is open. */
  public AuditReport addTo(AuditReport report) {
    return report.withFindings(stream(), reindex());
  }

  /** The same, and closes this once the last of the two lists has been read. */
  public AuditReport handTo(AuditReport report) {
    return report.withFindings(
        stream(), Stream.of(this).flatMap(list -> list.reindex().onClose(list::close)));
  }

  @Override
  public void close() {
    spill.close();
  }
}
