/** Reads local files of rows, CSV or JSON Lines, as people really save them. Internal. */
@NullMarked
package dev.staygone.sources.rows;

import org.jspecify.annotations.NullMarked;
