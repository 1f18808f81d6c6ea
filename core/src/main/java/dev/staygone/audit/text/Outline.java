package dev.staygone.audit.text;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A record's headings, which a splitter may put before each chunk of their section. */
final class Outline {
  /** A heading, by its offsets in the record's text. */
  record Heading(int from, int to, int level) {}

  private record Section(String title, int level, @Nullable Section parent) {}

  private final NavigableMap<Integer, Section> sections = new TreeMap<>();
  private final Set<String> titles = new HashSet<>();

  Outline(List<Heading> headings, Letters.Located text) {
    Section open = null;
    for (Heading heading :
        headings.stream().sorted(Comparator.comparingInt(Heading::from)).toList()) {
      while (open != null && open.level() >= heading.level()) {
        open = open.parent();
      }
      int start = text.before(heading.from());
      open =
          new Section(text.letters.text(start, text.before(heading.to())), heading.level(), open);
      sections.put(start, open);
      titles.add(open.title());
    }
  }

  boolean has(String title) {
    return titles.contains(title);
  }

  /** The headings of the sections that a letter is in, and the first heading before it. */
  Set<String> above(int letter) {
    Set<String> above = new HashSet<>();
    Map.Entry<Integer, Section> nearest = sections.floorEntry(letter);
    for (Section section = nearest == null ? null : nearest.getValue();
        section != null;
        section = section.parent()) {
      above.add(section.title());
    }
    if (nearest != null) {
      above.add(sections.firstEntry().getValue().title());
    }
    return above;
  }
}
