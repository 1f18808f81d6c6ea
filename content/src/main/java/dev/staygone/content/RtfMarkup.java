package dev.staygone.content;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reduces one RTF document to what its reader sees. Tika would keep hidden and deleted text, put a
 * note into the middle of its sentence, and accept a file that is cut short.
 */
final class RtfMarkup {
  /** A control word with its number, an escaped byte, a control symbol, a brace, or text. */
  private static final Pattern TOKEN =
      Pattern.compile("(?s)\\\\([a-zA-Z]++)(-?\\d{1,9})? ?|\\\\'..|\\\\.|[{}]|[^\\\\{}]++");

  /** What holds for the rest of a group. */
  private enum Mode {
    HIDDEN,
    DELETED,
    /** A table of fonts, a picture or another group whose text is data. */
    DATA,
    NOTE
  }

  private final StringBuilder body = new StringBuilder();
  private final StringBuilder notes = new StringBuilder();
  private final Deque<Set<Mode>> outer = new ArrayDeque<>();
  private Set<Mode> modes = EnumSet.noneOf(Mode.class);
  private boolean begun;
  private boolean cellEnded;
  private boolean droppedText;

  /** Whether hidden text was taken out, which other extractors keep. */
  boolean droppedText() {
    return droppedText;
  }

  String simplify(String rtf) {
    Matcher token = TOKEN.matcher(rtf);
    int at = 0;
    do {
      if (!token.region(at, rtf.length()).lookingAt()) {
        throw new UnreadableDocument(UnreadableReason.CORRUPT);
      }
      at = token.end();
      String word = token.group(1);
      if (word == null) {
        readOther(token.group());
      } else if (word.equals("bin")) {
        at = Math.min(rtf.length(), at + Math.max(0, Xml.number(token.group(2), 0)));
        target().append(rtf, token.start(), at);
      } else {
        readWord(word, Objects.toString(token.group(2), ""));
      }
    } while (!outer.isEmpty());
    if (rtf.indexOf('\\', at) >= 0) {
      // A stray brace ended the document early.
      throw new UnreadableDocument(UnreadableReason.CORRUPT);
    }
    return body.insert(body.length() - 1, notes).toString();
  }

  private void readWord(String word, String number) {
    switch (word) {
      case "v" -> set(Mode.HIDDEN, !number.equals("0"));
      case "deleted", "atnauthor", "atnid" -> set(Mode.DELETED, !number.equals("0"));
      case "plain" -> modes.removeAll(Set.of(Mode.HIDDEN, Mode.DELETED));
      case "fonttbl", "colortbl", "stylesheet", "info", "listtable", "revtbl", "pict" ->
          modes.add(Mode.DATA);
      // A text box is within its shape's data.
      case "shptxt" -> modes.remove(Mode.DATA);
      default -> {}
    }
    switch (word) {
      case "footnote", "annotation" -> {
        modes.remove(Mode.DATA);
        modes.add(Mode.NOTE);
        notes.append("\\par ");
      }
      case "u" -> writeText("\\u" + number + " ");
      case "cell" -> {
        body.append(cellEnded ? " |" : "");
        cellEnded = true;
      }
      case "row" -> {
        body.append("\\par ");
        cellEnded = false;
      }
      default -> target().append('\\').append(word).append(number).append(' ');
    }
  }

  private void readOther(String token) {
    switch (token) {
      case "{" -> {
        outer.push(modes);
        modes = EnumSet.copyOf(modes);
        if (outer.size() > DocumentLimits.DEPTH) {
          throw new UnreadableDocument(UnreadableReason.TOO_DEEP);
        }
      }
      case "}" -> modes = outer.pop();
      case "\\*" -> modes.add(Mode.DATA);
      default -> {
        writeText(token);
        return;
      }
    }
    target().append(token);
  }

  private void writeText(String text) {
    boolean onPage = !modes.contains(Mode.DATA);
    if (modes.contains(Mode.DELETED) || (onPage && modes.contains(Mode.HIDDEN))) {
      droppedText |= modes.contains(Mode.HIDDEN);
      return;
    }
    if (onPage && !text.isBlank()) {
      // Tika drops all text that comes before a word such as this one.
      target().append(begun ? "" : "\\ltrch ").append(cellEnded ? " | " : "");
      begun = true;
      cellEnded = false;
    }
    target().append(text);
  }

  private void set(Mode mode, boolean on) {
    if (on) {
      modes.add(mode);
    } else {
      modes.remove(mode);
    }
  }

  private StringBuilder target() {
    return modes.contains(Mode.NOTE) ? notes : body;
  }
}
