/** Checks that each source, sink and pager works, and changes nothing. */
@NullMarked
package dev.staygone.doctor;

import org.jspecify.annotations.NullMarked;
