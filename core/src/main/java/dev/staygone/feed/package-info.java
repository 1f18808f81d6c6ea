/** Reads the deletions that a source reports itself, in its feed and its trash. Internal. */
@NullMarked
package dev.staygone.feed;

import org.jspecify.annotations.NullMarked;
