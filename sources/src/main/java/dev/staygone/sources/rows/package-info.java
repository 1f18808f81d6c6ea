/** Reads local CSV and JSON Lines files, including those saved by spreadsheets. Internal. */
@NullMarked
package dev.staygone.sources.rows;

import org.jspecify.annotations.NullMarked;
