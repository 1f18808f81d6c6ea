/**
 * Staygone for LangChain4j. An {@link dev.staygone.langchain4j.EmbeddingStoreProvider} makes a
 * store a sink, and a {@link dev.staygone.langchain4j.LiveContentRetriever} drops deleted hits.
 */
@NullMarked
package dev.staygone.langchain4j;

import org.jspecify.annotations.NullMarked;
