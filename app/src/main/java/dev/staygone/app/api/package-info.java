/** Internal: the HTTP API. Each route calls one of the operations. */
@NullMarked
package dev.staygone.app.api;

import org.jspecify.annotations.NullMarked;
