/**
 * The boundary between the engine and its connectors. Whatever a connector throws or gets wrong
 * reaches the engine as a {@code Problem} of that connector alone. Internal.
 */
@NullMarked
package dev.staygone.app.connectors;

import org.jspecify.annotations.NullMarked;
