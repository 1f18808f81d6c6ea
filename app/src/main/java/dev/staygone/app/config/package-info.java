/** Internal: reads and checks the config. */
@NullMarked
package dev.staygone.app.config;

import org.jspecify.annotations.NullMarked;
