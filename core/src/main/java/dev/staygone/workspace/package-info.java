/** The scratch space and threads that a job may use. Internal: it may change in any release. */
@NullMarked
package dev.staygone.workspace;

import org.jspecify.annotations.NullMarked;
