/** Turns chunks into vectors, in this process or through a service. Internal. */
@NullMarked
package dev.staygone.content.embed;

import org.jspecify.annotations.NullMarked;
