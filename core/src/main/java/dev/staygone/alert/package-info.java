/** Alerts, and sending them to pagers. Internal: it may change in any release. */
@NullMarked
package dev.staygone.alert;

import org.jspecify.annotations.NullMarked;
