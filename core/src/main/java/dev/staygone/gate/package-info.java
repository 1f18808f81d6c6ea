/** The pure decision about one change of one record. Internal: it may change in any release. */
@NullMarked
package dev.staygone.gate;

import org.jspecify.annotations.NullMarked;
