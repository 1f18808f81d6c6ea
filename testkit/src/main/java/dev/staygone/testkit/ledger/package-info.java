/** What every ledger must do, one behaviour to a class. */
@NullMarked
package dev.staygone.testkit.ledger;

import org.jspecify.annotations.NullMarked;
