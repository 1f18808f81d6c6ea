/** The {@code postgres} source: each row of a table is a record. Internal. */
@NullMarked
package dev.staygone.sources.postgres;

import org.jspecify.annotations.NullMarked;
