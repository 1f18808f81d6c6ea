/** Removes deleted rows' bytes from PostgreSQL's files. Internal: it may change in any release. */
@NullMarked
package dev.staygone.kit.internal.postgres;

import org.jspecify.annotations.NullMarked;
