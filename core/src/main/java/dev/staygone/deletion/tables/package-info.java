/** The tables of halts and of the allowance. Internal: it may change in any release. */
@NullMarked
package dev.staygone.deletion.tables;

import org.jspecify.annotations.NullMarked;
