/**
 * The gate as a library. An application asks it about a change inside its own JDBC transaction, so
 * the verdict and the write to the application's table commit or roll back together.
 *
 * <p>Start at {@link dev.staygone.api.SourceWriter}. This is the only package that is meant for
 * applications: the others are public for Staygone's own modules, and change without notice.
 */
@NullMarked
package dev.staygone.api;

import org.jspecify.annotations.NullMarked;
