/** Checks that each source, sink and pager works, and changes nothing. Internal. */
@NullMarked
package dev.staygone.doctor;

import org.jspecify.annotations.NullMarked;
