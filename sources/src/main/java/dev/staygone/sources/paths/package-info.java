/** Which files of a folder or a bucket are synced. Internal. */
@NullMarked
package dev.staygone.sources.paths;

import org.jspecify.annotations.NullMarked;
