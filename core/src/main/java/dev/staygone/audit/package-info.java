/** Compares what a sink really holds with the ledger or the source. Internal. */
@NullMarked
package dev.staygone.audit;

import org.jspecify.annotations.NullMarked;
