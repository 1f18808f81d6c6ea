/**
 * Runs core's steps as Temporal workflows and activities. Internal.
 *
 * <p>Temporal's history cannot be erased. So arguments, results and failures hold only numbers and
 * names from the config.
 */
@NullMarked
package dev.staygone.temporal;

import org.jspecify.annotations.NullMarked;
