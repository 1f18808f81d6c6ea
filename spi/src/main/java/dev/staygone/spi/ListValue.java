package dev.staygone.spi;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a field that holds a list. Sources keep one as a JSON array. */
final class ListValue {
  private static final Pattern ELEMENT =
      Pattern.compile(
          "\\G[\\[,]\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|(-?\\d[-+.\\deE]*+|true|false|null))\\s*+");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|(.))");

  private ListValue() {}

  /** Returns nothing unless the value is an array of strings, numbers and the like. */
  static List<String> elementsOf(String value) {
    if (!value.startsWith("[") || !value.endsWith("]")) {
      return List.of();
    }
    List<String> elements = new ArrayList<>();
    int end = 0;
    for (Matcher element = ELEMENT.matcher(value); element.find(); end = element.end()) {
      if (element.group(1) != null) {
        elements.add(ESCAPE.matcher(element.group(1)).replaceAll(ListValue::unescaped));
      } else if (!element.group(2).equals("null")) {
        elements.add(element.group(2));
      }
    }
    return end == value.length() - 1 ? elements : List.of();
  }

  private static String unescaped(MatchResult escape) {
    if (escape.group(1) != null) {
      return Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16)));
    }
    int control = "bfnrt".indexOf(escape.group(2));
    return control < 0
        ? Matcher.quoteReplacement(escape.group(2))
        : "\b\f\n\r\t".substring(control, control + 1);
  }
}
