/** A stand-in for Confluence, built from Atlassian's reference and not from the live service. */
@NullMarked
package dev.staygone.testkit.confluence;

import org.jspecify.annotations.NullMarked;
