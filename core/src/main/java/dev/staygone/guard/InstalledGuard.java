package dev.staygone.guard;

import dev.staygone.ledger.SourceLedger;

/** A guard that was found in its database, for as long as that connection is open. */
record InstalledGuard(
    SourceLedger source, String sink, GuardDatabase database, GuardHome home, GuardedTable table) {}
