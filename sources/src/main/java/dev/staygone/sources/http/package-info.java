/** A JSON API that the config describes. Internal: it may change in any release. */
@NullMarked
package dev.staygone.sources.http;

import org.jspecify.annotations.NullMarked;
