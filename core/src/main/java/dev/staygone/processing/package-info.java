/**
 * What delivery needs of a parser and of an embedding model. Internal: it may change in any
 * release.
 */
@NullMarked
package dev.staygone.processing;

import org.jspecify.annotations.NullMarked;
