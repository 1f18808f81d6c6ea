package dev.staygone.sources.paths;

import dev.staygone.spi.Body;
import dev.staygone.spi.Option;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The setting {@code max_file_size}. */
public final class MaxFileSize {
  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,12}(?:\\.\\d+)?) *(?:([kmg])(i?))?b?");

  private static final int MAX_MIB = Body.MAX_BYTES >> 20;

  /** In bytes. */
  public static final Option<Integer> OPTION =
      Option.parsed(
              "max_file_size",
              "a size from 1 byte to " + MAX_MIB + " MiB",
              "10MB",
              MaxFileSize::parse,
              "A larger file becomes a dead letter. The default is also the most.")
          .orElse(MAX_MIB + "MiB");

  private MaxFileSize() {}

  private static Optional<Integer> parse(String text) {
    Matcher size = SIZE.matcher(text.strip().replace("_", "").toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      return Optional.empty();
    }
    int power = size.group(2) == null ? 0 : "kmg".indexOf(size.group(2)) + 1;
    double bytes =
        Double.parseDouble(size.group(1))
            * Math.pow("i".equals(size.group(3)) ? 1024 : 1000, power);
    return bytes >= 1 && bytes <= Body.MAX_BYTES
        ? Optional.of((int) Math.round(bytes))
        : Optional.empty();
  }
}
