/**
 * Backups of the ledger, their registry, and the move from SQLite to PostgreSQL. Internal: it may
 * change in any release.
 */
@NullMarked
package dev.staygone.backup;

import org.jspecify.annotations.NullMarked;
