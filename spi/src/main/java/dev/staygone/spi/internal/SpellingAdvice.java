package dev.staygone.spi.internal;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;

/** Advice for a name that matches nothing. */
public final class SpellingAdvice {
  private SpellingAdvice() {}

  /** Lists the known names, and first the one that has the same letters, give or take two. */
  public static String advice(String typed, Collection<String> known) {
    if (known.isEmpty()) {
      return "There are none to choose from.";
    }
    String choices = "Use one of: " + String.join(", ", new TreeSet<>(known)) + ".";
    return known.stream()
        .sorted()
        .min(Comparator.comparingInt(name -> lettersApart(typed, name)))
        .filter(name -> lettersApart(typed, name) <= Math.min(2, name.length() / 3))
        .map(name -> "Did you mean '" + name + "'? " + choices)
        .orElse(choices);
  }

  private static int lettersApart(String one, String other) {
    Map<Integer, Integer> surplus = new HashMap<>();
    one.toLowerCase(Locale.ROOT).chars().forEach(letter -> surplus.merge(letter, 1, Integer::sum));
    other
        .toLowerCase(Locale.ROOT)
        .chars()
        .forEach(letter -> surplus.merge(letter, -1, Integer::sum));
    return surplus.values().stream().mapToInt(Math::abs).sum();
  }
}
