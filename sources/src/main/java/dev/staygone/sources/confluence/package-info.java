/** The {@code confluence} source, for Cloud and Data Center. */
@NullMarked
package dev.staygone.sources.confluence;

import org.jspecify.annotations.NullMarked;
