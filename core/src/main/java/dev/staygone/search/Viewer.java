package dev.staygone.search;

import dev.staygone.gate.LifecycleState;
import dev.staygone.ledger.LedgerRecord;
import java.util.Collection;
import java.util.Set;
import java.util.stream.Collectors;

/** On whose behalf records are shown. A viewer with no principal sees only public records. */
public sealed interface Viewer {
  Viewer UNRESTRICTED = new Unrestricted();

  /** May read only what everyone may. */
  Viewer ANONYMOUS = new Named(Set.of());

  /** A user and their groups. One match is enough. */
  static Viewer named(Collection<String> principals) {
    return new Named(
        principals.stream()
            .filter(name -> !name.isEmpty())
            .collect(Collectors.toUnmodifiableSet()));
  }

  boolean mayRead(LedgerRecord record);

  /** Readers are not checked. */
  record Unrestricted() implements Viewer {
    @Override
    public boolean mayRead(LedgerRecord record) {
      return true;
    }
  }

  /** Reads what everyone may, and what names one of these principals. */
  record Named(Set<String> principals) implements Viewer {
    @Override
    public boolean mayRead(LedgerRecord record) {
      // Readers are purged with the content, so a witness alone does not say who may see its ID.
      boolean hasReaders =
          record.isLive() || (record.state() == LifecycleState.DELETED && record.liveSince() != 0);
      return hasReaders && record.readers().admitsAny(principals);
    }
  }
}
