/**
 * Asks sources and takes writers' batches, through the gate. Internal: it may change in any
 * release.
 */
@NullMarked
package dev.staygone.sync;

import org.jspecify.annotations.NullMarked;
