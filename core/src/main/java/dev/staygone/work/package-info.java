/** Background tasks and progress reports. Internal: it may change in any release. */
@NullMarked
package dev.staygone.work;

import org.jspecify.annotations.NullMarked;
