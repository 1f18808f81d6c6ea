/** The window clock, its pages, and what it costs and has achieved. Internal. */
@NullMarked
package dev.staygone.window;

import org.jspecify.annotations.NullMarked;
