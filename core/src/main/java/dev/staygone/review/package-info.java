/** The review queue, and an operator's actions on single records. Internal. */
@NullMarked
package dev.staygone.review;

import org.jspecify.annotations.NullMarked;
