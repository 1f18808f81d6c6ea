/** Opens a ledger with every feature's tables. Internal: it may change in any release. */
@NullMarked
package dev.staygone.features;

import org.jspecify.annotations.NullMarked;
