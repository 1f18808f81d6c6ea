/**
 * The interfaces that sources, sinks and foreign stores implement, and the values they exchange
 * with the engine.
 */
@NullMarked
package dev.staygone.spi;

import org.jspecify.annotations.NullMarked;
