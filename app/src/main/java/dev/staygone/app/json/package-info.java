/** Internal: the JSON that the command line and the API share. */
@NullMarked
package dev.staygone.app.json;

import org.jspecify.annotations.NullMarked;
