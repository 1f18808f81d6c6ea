/** Which files of a tree are mirrored, whether the tree is a folder or a bucket. Internal. */
@NullMarked
package dev.staygone.sources.paths;

import org.jspecify.annotations.NullMarked;
