/** Search, with every hit checked against the ledger. Internal: it may change in any release. */
@NullMarked
package dev.staygone.search;

import org.jspecify.annotations.NullMarked;
