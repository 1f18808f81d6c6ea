/** The operations that the command line, the API and the service share. Internal. */
@NullMarked
package dev.staygone.engine;

import org.jspecify.annotations.NullMarked;
