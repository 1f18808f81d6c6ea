/** The gate as triggers in a user's PostgreSQL. Internal: it may change in any release. */
@NullMarked
package dev.staygone.guard;

import org.jspecify.annotations.NullMarked;
