package dev.staygone.ledger;

import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Problem;

/**
 * Aborts a transaction, before it does anything, on a ledger that was restored to an earlier state.
 */
final class LedgerBehindJournal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  LedgerBehindJournal(SourceLedger source) {
    super(
        "The ledger was restored while in use, and no longer has source '"
            + source.name()
            + "' as this process knew it.");
  }

  Problem asProblem() {
    return Problem.failed(requireNonNull(getMessage()), "Restart this process.");
  }
}
