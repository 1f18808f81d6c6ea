/** The console: pages rendered on the server, over the same operations as the API. Internal. */
@NullMarked
package dev.staygone.app.console;

import org.jspecify.annotations.NullMarked;
