/**
 * Erasure from PostgreSQL's files, for the ledger and for sinks. Internal: it may change in any
 * release.
 */
@NullMarked
package dev.staygone.spi.postgres;

import org.jspecify.annotations.NullMarked;
