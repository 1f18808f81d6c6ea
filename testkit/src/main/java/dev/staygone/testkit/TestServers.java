package dev.staygone.testkit;

import static java.util.Objects.requireNonNullElse;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.util.Locale;

/**
 * Where the servers that {@code .ci/run} starts are. Each method skips the calling test where there
 * is no such server, or fails it when {@code CI} is true.
 */
public final class TestServers {
  private TestServers() {}

  /** The URL of OpenSearch. */
  public static String openSearch() {
    return address("opensearch");
  }

  /** The broker's address that needs no login. */
  public static String kafka() {
    return address("kafka").replaceFirst(" .*", "");
  }

  /** The same broker's address that takes SASL/PLAIN, as {@code .ci/kafka} describes. */
  public static String kafkaWithLogin() {
    return address("kafka").replaceFirst(".* ", "");
  }

  /** The URL of the S3 server, with its login. */
  public static String s3() {
    return address("s3");
  }

  /** The URL under which each name is a wiki of its own. */
  public static String mediaWiki() {
    return address("mediawiki");
  }

  /** Temporal's host and port. */
  public static String temporal() {
    return address("temporal");
  }

  private static String address(String server) {
    String variable = "STAYGONE_TEST_" + server.toUpperCase(Locale.ROOT);
    String address = requireNonNullElse(System.getenv(variable), "");
    if (address.isEmpty()) {
      String why = variable + " is not set. Start a server with .ci/" + server + ".";
      return "true".equals(System.getenv("CI")) ? fail(why) : abort(why);
    }
    return address;
  }
}
