/**
 * Stand-ins for Google Drive and Microsoft Graph on loopback, built from the vendors'
 * documentation.
 */
@NullMarked
package dev.staygone.testkit.drives;

import org.jspecify.annotations.NullMarked;
