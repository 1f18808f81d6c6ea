/** What the names of fields mean in other people's stores, whatever the kind of store. Internal. */
@NullMarked
package dev.staygone.sinks.metadata;

import org.jspecify.annotations.NullMarked;
