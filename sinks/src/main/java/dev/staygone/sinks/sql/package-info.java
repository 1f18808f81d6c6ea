/**
 * The {@code table} and {@code pgvector} sinks, and the audit of other people's tables. Internal.
 */
@NullMarked
package dev.staygone.sinks.sql;

import org.jspecify.annotations.NullMarked;
