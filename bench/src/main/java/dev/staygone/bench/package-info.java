/** Workloads, each timed against a baseline in the same run. */
@NullMarked
package dev.staygone.bench;

import org.jspecify.annotations.NullMarked;
