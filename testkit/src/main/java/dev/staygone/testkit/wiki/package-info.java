/**
 * A fake wiki on loopback, for tests of the http source. Internal: it may change in any release.
 */
@NullMarked
package dev.staygone.testkit.wiki;

import org.jspecify.annotations.NullMarked;
