/** A keyword index in a local folder. Internal: it may change in any release. */
@NullMarked
package dev.staygone.sinks.lucene;

import org.jspecify.annotations.NullMarked;
