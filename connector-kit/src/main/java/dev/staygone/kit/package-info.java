/** Helpers for connectors. HTTP is in {@link dev.staygone.kit.http}. */
@NullMarked
package dev.staygone.kit;

import org.jspecify.annotations.NullMarked;
