/** Internal. What the sinks on this machine's disk share. */
@NullMarked
package dev.staygone.sinks.local;

import org.jspecify.annotations.NullMarked;
