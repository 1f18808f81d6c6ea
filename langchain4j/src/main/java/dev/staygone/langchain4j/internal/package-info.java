/** The {@code langchain4j} sink. It is no part of the public API. Internal. */
@NullMarked
package dev.staygone.langchain4j.internal;

import org.jspecify.annotations.NullMarked;
