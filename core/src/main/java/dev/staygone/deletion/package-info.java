/**
 * The check that comes before every automatic deletion: the cap, canaries and probes. Internal: it
 * may change in any release.
 */
@NullMarked
package dev.staygone.deletion;

import org.jspecify.annotations.NullMarked;
