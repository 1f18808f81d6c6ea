/** The audits' tables. Internal: it may change in any release. */
@NullMarked
package dev.staygone.audit.tables;

import org.jspecify.annotations.NullMarked;
