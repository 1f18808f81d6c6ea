/** Tells formats and secrets among files. Internal: it may change in any release. */
@NullMarked
package dev.staygone.kit.internal.files;

import org.jspecify.annotations.NullMarked;
