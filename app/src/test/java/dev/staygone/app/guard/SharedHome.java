package dev.staygone.app.guard;

import dev.staygone.app.Home;
import java.io.IOException;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * One {@link Home} for all tests of a class, since a database and a guard take a while to set up.
 */
final class SharedHome implements BeforeAllCallback, AfterAllCallback {
  final Home home = new Home();

  @Override
  public void beforeAll(ExtensionContext context) throws IOException {
    home.beforeEach(context);
  }

  @Override
  public void afterAll(ExtensionContext context) throws Exception {
    home.afterEach(context);
  }
}
