package dev.staygone.spi.internal;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** An enum constant is spelt in lower case in the ledger, the config and all output. */
public final class EnumNames {
  private EnumNames() {}

  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  public static <E extends Enum<E>> Optional<E> parse(Class<E> type, String text) {
    return Stream.of(type.getEnumConstants())
        .filter(constant -> constant.name().equalsIgnoreCase(text.strip()))
        .findFirst();
  }
}
