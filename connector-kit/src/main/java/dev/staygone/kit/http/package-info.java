/**
 * The HTTP client and the rate limiter that Staygone's own connectors use. Start with {@link
 * dev.staygone.kit.http.RetryingHttpClient}.
 */
@NullMarked
package dev.staygone.kit.http;

import org.jspecify.annotations.NullMarked;
