package dev.staygone.app.console;

import dev.staygone.app.config.Token;
import java.util.function.Function;

/**
 * One address of the console, and the role that it needs. A form that is posted must have its
 * session's CSRF token.
 */
public record Screen(boolean posted, String path, Token.Role role, Function<Visit, Reply> handler) {
  public static Screen get(String path, Token.Role role, Function<Visit, Reply> handler) {
    return new Screen(false, path, role, handler);
  }

  public static Screen post(String path, Token.Role role, Function<Visit, Reply> handler) {
    return new Screen(true, path, role, handler);
  }
}
