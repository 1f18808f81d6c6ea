/** Internal: the command line. Each command calls one of the operations and shows its result. */
@NullMarked
package dev.staygone.app.cli;

import org.jspecify.annotations.NullMarked;
