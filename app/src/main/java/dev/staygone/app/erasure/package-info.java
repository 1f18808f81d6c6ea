/** Signed erasure receipts, their keys and their printable report. Internal. */
@NullMarked
package dev.staygone.app.erasure;

import org.jspecify.annotations.NullMarked;
