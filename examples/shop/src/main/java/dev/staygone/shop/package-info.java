/** An application that uses nothing of Staygone but {@code dev.staygone.api}. */
@NullMarked
package dev.staygone.shop;

import org.jspecify.annotations.NullMarked;
