/** A handbook in a LangChain4j store that Staygone keeps in step. */
@NullMarked
package dev.staygone.handbook;

import org.jspecify.annotations.NullMarked;
