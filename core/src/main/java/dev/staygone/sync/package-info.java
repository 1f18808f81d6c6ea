/**
 * Fetches records from pulled sources and passes them to the gate. Internal: it may change in any
 * release.
 */
@NullMarked
package dev.staygone.sync;

import org.jspecify.annotations.NullMarked;
