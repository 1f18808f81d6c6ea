/** Reads the signals that a source gives of its own deletions: its feed and its trash. Internal. */
@NullMarked
package dev.staygone.feed;

import org.jspecify.annotations.NullMarked;
