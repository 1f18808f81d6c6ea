/** Internal: removes every copy of a record, and reads each back. */
@NullMarked
package dev.staygone.erase;

import org.jspecify.annotations.NullMarked;
