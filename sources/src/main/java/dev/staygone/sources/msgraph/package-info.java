/**
 * OneDrive, SharePoint and the directory, through Microsoft Graph. Internal: it may change in any
 * release.
 */
@NullMarked
package dev.staygone.sources.msgraph;

import org.jspecify.annotations.NullMarked;
