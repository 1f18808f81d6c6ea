/** The operations that the command line, the API and the console share. Internal. */
@NullMarked
package dev.staygone.operations;

import org.jspecify.annotations.NullMarked;
