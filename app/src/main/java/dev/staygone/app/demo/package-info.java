/** A small wiki and a shop, on the real engine. Internal. */
@NullMarked
package dev.staygone.app.demo;

import org.jspecify.annotations.NullMarked;
