/** Reconciliation's tables. Internal: it may change in any release. */
@NullMarked
package dev.staygone.reconcile.tables;

import org.jspecify.annotations.NullMarked;
