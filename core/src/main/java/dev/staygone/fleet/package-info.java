/**
 * What workers on several machines share through the ledger. Internal: it may change in any
 * release.
 */
@NullMarked
package dev.staygone.fleet;

import org.jspecify.annotations.NullMarked;
