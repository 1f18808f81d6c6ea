/** A small wiki and a shop, on the real engine. */
@NullMarked
package dev.staygone.app.demo;

import org.jspecify.annotations.NullMarked;
