/** A deterministic simulator that drives the real engine through races, faults and crashes. */
@NullMarked
package dev.staygone.testkit.sim;

import org.jspecify.annotations.NullMarked;
