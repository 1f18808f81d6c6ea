/** What the ledger keeps about guards. Internal: it may change in any release. */
@NullMarked
package dev.staygone.guard.tables;

import org.jspecify.annotations.NullMarked;
