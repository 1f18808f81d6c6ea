/**
 * Parsing and wording that the engine and its own connectors share. Internal: it may change in any
 * release.
 */
@NullMarked
package dev.staygone.spi.internal;

import org.jspecify.annotations.NullMarked;
