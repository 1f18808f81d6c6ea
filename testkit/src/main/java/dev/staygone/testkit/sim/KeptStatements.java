package dev.staygone.testkit.sim;

import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps a connection's prepared statements, since preparing them anew takes most of a run's time.
 */
final class KeptStatements {
  private KeptStatements() {}

  /** The statements are freed with the connection. */
  static Connection on(Connection connection) {
    Map<String, PreparedStatement> kept = new HashMap<>();
    return proxy(
        Connection.class,
        (self, method, arguments) -> {
          if (!method.getName().equals("prepareStatement")) {
            return forward(connection, method, arguments);
          }
          String sql = (String) arguments[0];
          if (!kept.containsKey(sql)) {
            kept.put(sql, unclosable(connection.prepareStatement(sql)));
          }
          return kept.get(sql);
        });
  }

  private static PreparedStatement unclosable(PreparedStatement statement) {
    return proxy(
        PreparedStatement.class,
        (self, method, arguments) ->
            method.getName().equals("close") ? null : forward(statement, method, arguments));
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            KeptStatements.class.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static Object forward(Object target, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw requireNonNullElse(e.getCause(), e);
    }
  }
}
