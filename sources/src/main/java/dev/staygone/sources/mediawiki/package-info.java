/** The {@code mediawiki} source, which reads the Action API. Internal. */
@NullMarked
package dev.staygone.sources.mediawiki;

import org.jspecify.annotations.NullMarked;
