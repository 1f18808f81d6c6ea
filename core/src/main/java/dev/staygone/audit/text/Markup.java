package dev.staygone.audit.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the Markdown and HTML in a text. Every pattern is bounded, so that the time is linear. */
final class Markup {
  private static final Pattern TAG =
      Pattern.compile("<[/!?]?([A-Za-z][\\w:.-]{0,40}+)(?:[\\s/][^<>]{0,20000}+)?>");
  private static final Pattern LINK_TARGET =
      Pattern.compile(
          "(?<=\\])\\([^()\\n]{0,2000}+(?:\\([^()\\n]{0,200}+\\)[^()\\n]{0,2000}+)?\\)");
  private static final Pattern ENTITY =
      Pattern.compile("&(#\\d{1,7}|#[xX]\\p{XDigit}{1,6}|[A-Za-z]\\w{1,10});");
  private static final Pattern ACCENTED =
      Pattern.compile("[A-Za-z](acute|grave|uml|circ|tilde|cedil|ring|caron)");
  private static final Pattern HEADING = Pattern.compile("(?m)^[ \\t\ufeff]{0,4}(#{1,6})[ \\t].*+");
  private static final Pattern UNDERLINED =
      Pattern.compile("(?m)^\\S.{0,200}+\\R([=~-])[=~-]++[ \\t]*+$");
  private static final Pattern FENCE = Pattern.compile("(?m)^[ \\t]{0,8}(?:```|~~~).*+");
  private static final Pattern FRONT_MATTER =
      Pattern.compile("(?s)\\A\ufeff?(---|\\+\\+\\+)\\R.{0,5000}?\\R\\1");

  /** What one loader or another drops. */
  private static final List<Pattern> DROPPED =
      Stream.of(
              "<[^>\\n]{1,300}+>",
              "(?<=\\])\\([^)\\n]{0,500}+\\)",
              "(?<=\\])\\[[^\\]\\n]{1,100}+\\]",
              "!\\[[^\\]\\n]{0,500}+\\]",
              "\\[(?:[xX]|\\d{1,3}|[\\^!][\\w-]{1,40}+)\\]",
              "\\[\\[[^\\]|\\n]{1,200}+\\|",
              "\\{[{%#:.][^}\\n]{0,300}+\\}",
              "https?://[^\\s<>)\\]\"]++",
              "(?m)^[ \\t]{0,3}\\[[^\\]\\n]{1,100}+\\]:.*+",
              "(?m)^[ \\t>]{0,20}+\\d{1,4}[.)](?=\\s)",
              "(?m)^[ \\t]{0,8}(?::::|!!!|\\.\\. ) ?[\\w-]++",
              ":[a-z_]{2,30}+:")
          .map(Pattern::compile)
          .toList();

  private static final Set<String> UNSEEN = Set.of("script", "style", "template");
  private static final Set<String> BOILERPLATE =
      names(
          "aside button code figcaption figure footer form head header label nav noscript pre select sup svg table title");
  private static final Set<String> INLINE =
      names(
          "a abbr b big cite code del em font i ins kbd mark q s small span strong sub sup time tt u var wbr");
  private static final Map<String, String> ENTITIES =
      Map.of(
          "nbsp", " ", "shy", "", "szlig", "ss", "oslash", "\u00f8", "aelig", "\u00e6", "oelig",
          "\u0153", "minus", "-", "ndash", "-", "micro", "\u00b5", "sup2", "2");

  private final String text;
  private final char[] visible;
  private final List<Rendering.Span> optional = new ArrayList<>();
  private final List<Outline.Heading> headings = new ArrayList<>();

  Markup(String text) {
    this.text = text;
    this.visible = text.toCharArray();
    findComments();
    findElements();
    findMarkdown();
    ENTITY
        .matcher(text)
        .results()
        .filter(entity -> visible[entity.start()] == '&')
        .forEach(entity -> replace(entity.start(), entity.end(), decode(entity.group(1))));
  }

  /** The text as it is in the file. */
  Rendering raw() {
    return new Rendering(text, optional, headings);
  }

  /** The text as a reader sees it, unless that is the same. */
  Optional<Rendering> rendered() {
    return Optional.of(visibleText())
        .filter(seen -> !seen.equals(text))
        .map(seen -> new Rendering(seen, optional, headings));
  }

  /** It has a NUL for each hidden character, so that offsets stay the same. */
  String visibleText() {
    return new String(visible);
  }

  private void findComments() {
    int from = text.indexOf("<!--");
    for (int to;
        from >= 0 && (to = text.indexOf("-->", from)) >= 0;
        from = text.indexOf("<!--", to)) {
      replace(from, to + 3, "");
    }
  }

  private void findElements() {
    Map<String, Integer> opened = new HashMap<>();
    for (Matcher tag = TAG.matcher(text); tag.find(); ) {
      String name = tag.group(1).toLowerCase(Locale.ROOT);
      replace(tag.start(), tag.end(), INLINE.contains(name) ? "" : "\n");
      if (text.charAt(tag.start() + 1) != '/') {
        opened.put(name, tag.start());
        continue;
      }
      Integer start = opened.remove(name);
      if (start == null) {
        continue;
      }
      if (UNSEEN.contains(name)) {
        replace(start, tag.end(), "\n");
      } else if (name.equals("title") || (name.length() == 2 && name.matches("h[1-6]"))) {
        heading(start, tag.end(), name.equals("title") ? 0 : name.charAt(1) - '0');
      } else if (BOILERPLATE.contains(name)) {
        optional.add(new Rendering.Span(start, tag.end()));
      }
    }
  }

  private void findMarkdown() {
    LINK_TARGET
        .matcher(text)
        .results()
        .forEach(target -> replace(target.start(), target.end(), ""));
    Stream.concat(DROPPED.stream(), Stream.of(FENCE))
        .flatMap(pattern -> pattern.matcher(text).results())
        .forEach(found -> optional.add(new Rendering.Span(found.start(), found.end())));
    BitSet verbatim = new BitSet();
    Matcher frontMatter = FRONT_MATTER.matcher(text);
    if (frontMatter.lookingAt()) {
      verbatim.set(0, frontMatter.end());
    }
    for (Matcher fence = FENCE.matcher(text); fence.find(); ) {
      int start = fence.start();
      if (!fence.find()) {
        break;
      }
      verbatim.set(start, fence.end());
      optional.add(new Rendering.Span(start, fence.end()));
    }
    HEADING
        .matcher(text)
        .results()
        .filter(line -> !verbatim.get(line.start()))
        .forEach(line -> heading(line.start(), line.end(), line.group(1).length()));
    UNDERLINED
        .matcher(text)
        .results()
        .filter(line -> !verbatim.get(line.start()))
        .forEach(line -> heading(line.start(), line.end(), line.group(1).equals("=") ? 1 : 2));
  }

  private void heading(int from, int to, int level) {
    optional.add(new Rendering.Span(from, to));
    headings.add(new Outline.Heading(from, to, level));
  }

  private void replace(int from, int to, String shown) {
    Arrays.fill(visible, from, to, '\0');
    shown.getChars(0, shown.length(), visible, from);
    optional.add(new Rendering.Span(from, to));
  }

  private static String decode(String entity) {
    if (entity.startsWith("#")) {
      boolean hex = !Character.isDigit(entity.charAt(1));
      int c = Integer.parseInt(entity.substring(hex ? 2 : 1), hex ? 16 : 10);
      return Character.isValidCodePoint(c) ? Character.toString(c) : "";
    }
    return ACCENTED.matcher(entity).matches()
        ? entity.substring(0, 1)
        : ENTITIES.getOrDefault(entity.toLowerCase(Locale.ROOT), "&");
  }

  private static Set<String> names(String spaced) {
    return Set.of(spaced.split(" ", -1));
  }
}
