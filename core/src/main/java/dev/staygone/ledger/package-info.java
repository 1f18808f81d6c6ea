/**
 * Records, witnesses, holds and the outbox, and the transactions that apply the gate's verdicts to
 * them. They share one package so that nothing outside it can change a record. Internal: it may
 * change in any release.
 */
@NullMarked
package dev.staygone.ledger;

import org.jspecify.annotations.NullMarked;
