/** Work on a second thread. Internal. */
@NullMarked
package dev.staygone.parallel;

import org.jspecify.annotations.NullMarked;
