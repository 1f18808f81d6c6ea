/** Erasure from PostgreSQL's files, for the ledger and for sinks. */
@NullMarked
package dev.staygone.spi.postgres;

import org.jspecify.annotations.NullMarked;
