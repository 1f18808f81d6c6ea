package dev.staygone.kit.internal.http;

import dev.staygone.spi.Settings;
import java.net.http.HttpRequest;
import java.util.Map;
import java.util.TreeMap;

/** Reads the {@code headers} of a source, a sink or a pager. */
public final class ConfiguredHeaders {
  private ConfiguredHeaders() {}

  /**
   * Returns the headers beside these settings, and refuses one that cannot be sent. There are none
   * if the key is absent, even where it is not a declared option.
   */
  public static Map<String, String> read(Settings settings) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (!settings.keys().contains("headers")) {
      return headers;
    }
    Settings section = settings.sectionOrEmpty("headers");
    for (String name : section.keys()) {
      String value = section.required(name, "value").strip();
      try {
        HttpRequest.newBuilder().header(name, value);
      } catch (IllegalArgumentException e) {
        throw section.wrong(
            name,
            "is not a header that can be sent",
            "Keep it to one line of ASCII, and leave out Host, Connection and Content-Length.");
      }
      headers.put(name, value);
    }
    return headers;
  }
}
