/** Internal: small helpers that the command line, the API and the console share. */
@NullMarked
package dev.staygone.app;

import org.jspecify.annotations.NullMarked;
