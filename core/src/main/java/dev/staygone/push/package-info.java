/** Takes writers' batches through the gate. Internal. */
@NullMarked
package dev.staygone.push;

import org.jspecify.annotations.NullMarked;
