/** The configured sources, each with its part of the ledger and its window. Internal. */
@NullMarked
package dev.staygone.mirror;

import org.jspecify.annotations.NullMarked;
