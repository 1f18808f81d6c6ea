/** Internal: compares what a sink really holds with the truth. */
@NullMarked
package dev.staygone.audit;

import org.jspecify.annotations.NullMarked;
