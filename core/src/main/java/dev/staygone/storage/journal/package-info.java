/**
 * Where a journal's lines are stored: in files, or in a table. Internal: it may change in any
 * release.
 */
@NullMarked
package dev.staygone.storage.journal;

import org.jspecify.annotations.NullMarked;
