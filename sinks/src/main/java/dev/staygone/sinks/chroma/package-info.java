/**
 * Chroma: our own collection on a server, and someone else's on a server or in a folder. Internal.
 */
@NullMarked
package dev.staygone.sinks.chroma;

import org.jspecify.annotations.NullMarked;
