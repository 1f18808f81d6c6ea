package dev.staygone.app.console;

import dev.staygone.app.config.Token;
import java.util.function.Function;

/**
 * One address of the console, and the role that it needs. A form that is posted must have its
 * session's CSRF token.
 */
public record ConsoleRoute(
    boolean posted,
    String path,
    Token.Role role,
    Function<ConsoleRequest, ConsoleResponse> handler) {
  public static ConsoleRoute get(
      String path, Token.Role role, Function<ConsoleRequest, ConsoleResponse> handler) {
    return new ConsoleRoute(false, path, role, handler);
  }

  public static ConsoleRoute post(
      String path, Token.Role role, Function<ConsoleRequest, ConsoleResponse> handler) {
    return new ConsoleRoute(true, path, role, handler);
  }
}
