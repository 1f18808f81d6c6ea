/**
 * Measures the deletion and erasure windows, raises their alerts, and reports on them. Internal.
 */
@NullMarked
package dev.staygone.window;

import org.jspecify.annotations.NullMarked;
