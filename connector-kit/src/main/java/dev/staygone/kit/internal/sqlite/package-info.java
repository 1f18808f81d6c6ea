/**
 * Loads SQLite, and removes deleted rows' bytes from its files. Internal: it may change in any
 * release.
 */
@NullMarked
package dev.staygone.kit.internal.sqlite;

import org.jspecify.annotations.NullMarked;
