/** Runs in which operators, stores and clocks misbehave, judged by what the stores really hold. */
@NullMarked
package dev.staygone.testkit.sim.operations;

import org.jspecify.annotations.NullMarked;
