/** An OpenSearch index: one that we fill, or someone else's that we audit. Internal. */
@NullMarked
package dev.staygone.sinks.opensearch;

import org.jspecify.annotations.NullMarked;
