/** Sends alerts and heartbeats to outside services. Internal: it may change in any release. */
@NullMarked
package dev.staygone.app.pagers;

import org.jspecify.annotations.NullMarked;
