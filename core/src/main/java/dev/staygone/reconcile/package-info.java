/**
 * Finds deletions by listing and probing, and halts on doubt. Internal: it may change in any
 * release.
 */
@NullMarked
package dev.staygone.reconcile;

import org.jspecify.annotations.NullMarked;
