/** Erasure's files: signed receipts and evaluation snapshots. Internal. */
@NullMarked
package dev.staygone.app.erasure;

import org.jspecify.annotations.NullMarked;
