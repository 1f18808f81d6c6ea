/** The {@code confluence} source, for Cloud and Data Center. Internal. */
@NullMarked
package dev.staygone.sources.confluence;

import org.jspecify.annotations.NullMarked;
