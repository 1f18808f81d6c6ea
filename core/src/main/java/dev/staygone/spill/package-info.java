/** Sorting more than fits in memory. Internal: it may change in any release. */
@NullMarked
package dev.staygone.spill;

import org.jspecify.annotations.NullMarked;
