/** The {@code s3} source: each document in a bucket is a record. Internal. */
@NullMarked
package dev.staygone.sources.s3;

import org.jspecify.annotations.NullMarked;
