/** The Model Context Protocol, for agents. Internal: it may change in any release. */
@NullMarked
package dev.staygone.app.mcp;

import org.jspecify.annotations.NullMarked;
