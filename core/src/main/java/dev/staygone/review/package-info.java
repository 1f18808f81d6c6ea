/** What waits for a person, and what a person can do to a record. Internal. */
@NullMarked
package dev.staygone.review;

import org.jspecify.annotations.NullMarked;
