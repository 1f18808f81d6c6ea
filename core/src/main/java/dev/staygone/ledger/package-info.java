/**
 * The ledger's tables, and the transactions that carry out the gate's verdicts. Internal: it may
 * change in any release.
 */
@NullMarked
package dev.staygone.ledger;

import org.jspecify.annotations.NullMarked;
