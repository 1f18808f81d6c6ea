package dev.staygone.spi.internal;

import dev.staygone.spi.Source;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a {@link Source.Identity#mapping}. */
public final class IdMapping {
  private static final Pattern ID_SETTING = Pattern.compile("id=(\\d{1,9}):");

  private IdMapping() {}

  /** The part of the mapping that says where IDs come from, which a source adds first. */
  public static String of(Source.Identity identity) {
    String mapping = identity.mapping();
    Matcher part = ID_SETTING.matcher(mapping);
    int end = 0;
    while (part.region(end, mapping.length()).lookingAt()) {
      end = Math.min(mapping.length(), part.end() + Integer.parseInt(part.group(1)));
    }
    return mapping.substring(0, end);
  }
}
