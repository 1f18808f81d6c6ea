/** Contract suites and fakes for tests. Internal: it may change in any release. */
@NullMarked
package dev.staygone.testkit;

import org.jspecify.annotations.NullMarked;
