/** Internal: wires an installation together from its config. */
@NullMarked
package dev.staygone.app;

import org.jspecify.annotations.NullMarked;
