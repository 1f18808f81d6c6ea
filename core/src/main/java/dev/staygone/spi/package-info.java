/**
 * What sources, sinks, parsers and pagers implement, and the values they exchange with the engine.
 * Internal: it may change in any release.
 */
@NullMarked
package dev.staygone.spi;

import org.jspecify.annotations.NullMarked;
