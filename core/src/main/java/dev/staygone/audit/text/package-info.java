/** Compares chunks that another pipeline made with the record that they came from. Internal. */
@NullMarked
package dev.staygone.audit.text;

import org.jspecify.annotations.NullMarked;
