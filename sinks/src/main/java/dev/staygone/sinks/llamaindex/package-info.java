/** The folder of JSON files to which LlamaIndex persists an index. Internal. */
@NullMarked
package dev.staygone.sinks.llamaindex;

import org.jspecify.annotations.NullMarked;
