/**
 * Files, keyed hashes and pagination, which every kind of storage needs. Internal: it may change in
 * any release.
 */
@NullMarked
package dev.staygone.storage;

import org.jspecify.annotations.NullMarked;
