/** The wired parts of an installation, and the runs and jobs that use them. Internal. */
@NullMarked
package dev.staygone.engine;

import org.jspecify.annotations.NullMarked;
