/** Finds which index in a store holds a source's records, and how it spells their IDs. Internal. */
@NullMarked
package dev.staygone.audit.detect;

import org.jspecify.annotations.NullMarked;
