/** The {@code folder} source: each document under a folder is a record. Internal. */
@NullMarked
package dev.staygone.sources.folder;

import org.jspecify.annotations.NullMarked;
