/** A table and a bucket on real servers, for the sources that read them. */
@NullMarked
package dev.staygone.testkit.stores;

import org.jspecify.annotations.NullMarked;
