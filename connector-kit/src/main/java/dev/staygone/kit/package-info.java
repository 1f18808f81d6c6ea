/** What many connectors need. */
@NullMarked
package dev.staygone.kit;

import org.jspecify.annotations.NullMarked;
