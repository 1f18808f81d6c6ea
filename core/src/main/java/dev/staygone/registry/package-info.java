/** The sources that are, or were, in the config. Internal: it may change in any release. */
@NullMarked
package dev.staygone.registry;

import org.jspecify.annotations.NullMarked;
