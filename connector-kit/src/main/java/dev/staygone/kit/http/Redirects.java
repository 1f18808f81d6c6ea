package dev.staygone.kit.http;

import java.net.URI;
import java.net.http.HttpRequest;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Decides whether a redirect is followed, and which headers go with it. */
final class Redirects {
  private static final Set<Integer> STATUSES = Set.of(301, 302, 303, 307, 308);

  /** Any other header could be a credential. */
  private static final Pattern HARMLESS_HEADERS =
      Pattern.compile("(?i)accept|cache-control|range|user-agent");

  private Redirects() {}

  /** Returns the request to send next, or nothing if this response is final. */
  static Optional<HttpRequest> next(HttpRequest request, BufferedResponse response) {
    Optional<String> location = response.headers().firstValue("Location");
    if (!STATUSES.contains(response.status())
        || !request.method().equals("GET")
        || location.isEmpty()) {
      return Optional.empty();
    }
    URI from = request.uri();
    try {
      // URI.resolve drops the last segment of the path when it is given only a query.
      URI to =
          from.resolve(
              location.get().startsWith("?") ? from.getRawPath() + location.get() : location.get());
      HttpRequest.Builder next = HttpRequest.newBuilder(to);
      if (isSecure(from) && !isSecure(to)) {
        return Optional.empty();
      }
      boolean sameOrigin =
          isSecure(from) == isSecure(to)
              && from.getHost().equalsIgnoreCase(to.getHost())
              && port(from) == port(to);
      request
          .headers()
          .map()
          .forEach(
              (name, values) -> {
                if (sameOrigin || HARMLESS_HEADERS.matcher(name).matches()) {
                  values.forEach(value -> next.header(name, value));
                }
              });
      return Optional.of(next.build());
    } catch (IllegalArgumentException notAnHttpUrl) {
      return Optional.empty();
    }
  }

  private static boolean isSecure(URI url) {
    return "https".equalsIgnoreCase(url.getScheme());
  }

  private static int port(URI url) {
    return url.getPort() >= 0 ? url.getPort() : isSecure(url) ? 443 : 80;
  }
}
