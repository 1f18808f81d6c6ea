/** Reads the HTTP settings of Staygone's own connectors. Internal: it may change in any release. */
@NullMarked
package dev.staygone.kit.internal.http;

import org.jspecify.annotations.NullMarked;
