package dev.staygone.langchain4j.internal;

import dev.staygone.spi.Sink;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * A provider's store, as far as its options tell. Any of them may be a secret, so the address has
 * none.
 */
record OptionsLocation(String provider, Map<String, String> options) implements Sink.Location {
  /** Options that change while the store stays the same. */
  private static final Pattern CREDENTIAL =
      Pattern.compile("(?i).*(password|passwd|secret|token|credentials?|key|timeout)");

  private static final Pattern PASSWORD_IN_URL =
      Pattern.compile("(?i):[^:/@]*(?=@)|(?<=password=)[^&;]*");

  @Override
  public String address() {
    return "LangChain4j provider " + provider;
  }

  @Override
  public String identity() {
    Map<String, String> placing = new TreeMap<>();
    options.forEach(
        (name, value) -> {
          if (!CREDENTIAL.matcher(name).matches()) {
            placing.put(name, PASSWORD_IN_URL.matcher(value).replaceAll(""));
          }
        });
    return address() + " " + placing;
  }

  @Override
  public String toString() {
    return address();
  }
}
