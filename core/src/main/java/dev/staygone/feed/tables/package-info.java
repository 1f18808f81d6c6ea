/** The feeds' tables. Internal: it may change in any release. */
@NullMarked
package dev.staygone.feed.tables;

import org.jspecify.annotations.NullMarked;
