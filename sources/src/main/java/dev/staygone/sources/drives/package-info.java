/**
 * What sources that hold files in drives and folders share. Internal: it may change in any release.
 */
@NullMarked
package dev.staygone.sources.drives;

import org.jspecify.annotations.NullMarked;
