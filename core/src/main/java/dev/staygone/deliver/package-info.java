/** Makes the sinks match the ledger, and checks what a search finds in them. Internal. */
@NullMarked
package dev.staygone.deliver;

import org.jspecify.annotations.NullMarked;
