/** Opens an installation, and adds the operations that need its config or JSON. Internal. */
@NullMarked
package dev.staygone.app.operations;

import org.jspecify.annotations.NullMarked;
