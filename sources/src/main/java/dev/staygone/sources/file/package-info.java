/**
 * The {@code file} source: a full export in CSV or JSON Lines, where each row is a record.
 * Internal.
 */
@NullMarked
package dev.staygone.sources.file;

import org.jspecify.annotations.NullMarked;
