/** Turns a record's body into chunks of text. Internal: it may change in any release. */
@NullMarked
package dev.staygone.content;

import org.jspecify.annotations.NullMarked;
