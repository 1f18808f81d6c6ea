/** Google Drive, through its API v3. Internal: it may change in any release. */
@NullMarked
package dev.staygone.sources.gdrive;

import org.jspecify.annotations.NullMarked;
