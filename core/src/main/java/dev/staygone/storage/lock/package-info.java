/** Named locks that hold across processes. Internal: it may change in any release. */
@NullMarked
package dev.staygone.storage.lock;

import org.jspecify.annotations.NullMarked;
