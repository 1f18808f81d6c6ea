package dev.staygone.sources.paths;

import dev.staygone.spi.Body;
import dev.staygone.spi.Settings;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The setting {@code max_file_size}. */
public final class MaxFileSize {
  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,12}(?:\\.\\d+)?) *(?:([kmg])(i?))?b?");

  private MaxFileSize() {}

  /** In bytes. */
  public static int read(Settings settings) {
    Optional<String> text = settings.text("max_file_size");
    if (text.isEmpty()) {
      return Body.MAX_BYTES;
    }
    Matcher size = SIZE.matcher(text.get().strip().replace("_", "").toLowerCase(Locale.ROOT));
    if (size.matches()) {
      int power = size.group(2) == null ? 0 : "kmg".indexOf(size.group(2)) + 1;
      double bytes =
          Double.parseDouble(size.group(1))
              * Math.pow("i".equals(size.group(3)) ? 1024 : 1000, power);
      if (bytes >= 1 && bytes <= Body.MAX_BYTES) {
        return (int) Math.round(bytes);
      }
    }
    throw settings.wrong(
        "max_file_size",
        "must be a size from 1 byte to " + (Body.MAX_BYTES >> 20) + " MiB",
        "Write it as in max_file_size: 10MB");
  }
}
