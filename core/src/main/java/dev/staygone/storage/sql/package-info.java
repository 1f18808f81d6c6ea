/**
 * Connections, statements and migrations for SQLite and PostgreSQL. It knows none of the ledger's
 * rules. Internal: it may change in any release.
 */
@NullMarked
package dev.staygone.storage.sql;

import org.jspecify.annotations.NullMarked;
