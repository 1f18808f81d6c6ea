package dev.staygone.content;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.tika.exception.TikaException;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.parser.microsoft.rtf.RTFParser;
import org.xml.sax.SAXException;

/** Reads RTF with Tika, after taking out the hidden and deleted text that Tika would keep. */
final class RtfText {
  /** A control word with its number, an escaped byte, a control symbol, a brace, or text. */
  private static final Pattern TOKEN =
      Pattern.compile("(?s)\\\\([a-zA-Z]++)(-?\\d{1,9})? ?|\\\\'..|\\\\.|[{}]|[^\\\\{}]++");

  /** Words that start a group whose text is not part of the page. */
  private static final Set<String> TABLES =
      Names.of("fonttbl colortbl stylesheet info listtable listoverridetable revtbl filetbl pict");

  private record State(boolean hidden, boolean deleted, boolean onPage) {}

  private RtfText() {}

  static void read(byte[] bytes, ParseJob job) throws IOException, SAXException, TikaException {
    EmbeddedFiles files = EmbeddedFiles.of(job);
    new RTFParser()
        .parse(
            new ByteArrayInputStream(
                visible(new String(bytes, ISO_8859_1), job.out()).getBytes(ISO_8859_1)),
            XhtmlBlocks.ofOfficeFile(job.out()),
            new Metadata(),
            files.context());
    files.attachTo(job);
  }

  private static String visible(String rtf, BlockWriter out) {
    boolean begun = false;
    StringBuilder kept = new StringBuilder();
    Deque<State> outer = new ArrayDeque<>();
    State state = new State(false, false, true);
    Matcher token = TOKEN.matcher(rtf);
    for (int at = 0; token.region(at, rtf.length()).lookingAt(); ) {
      String word = Objects.toString(token.group(1), "");
      boolean on = !"0".equals(token.group(2));
      char first = rtf.charAt(at);
      int end = token.end();
      boolean aside = rtf.startsWith("\\*", at) || TABLES.contains(word);
      boolean plain = word.equals("plain");
      state =
          new State(
              word.equals("v") ? on : state.hidden() && !plain,
              word.equals("deleted") ? on : state.deleted() && !plain,
              state.onPage() && !aside);
      if (word.equals("bin")) {
        end = Math.min(rtf.length(), end + Math.max(0, Xml.number(token.group(2), 0)));
      }
      if (first == '{') {
        outer.push(state);
      } else if (first == '}') {
        state = outer.pop();
      }
      boolean isText =
          state.onPage() && (word.equals("u") || (word.isEmpty() && first != '{' && first != '}'));
      if (isText && !begun && !token.group().isBlank()) {
        // Tika drops all text that comes before a word such as this one.
        kept.append("\\ltrch ");
        begun = true;
      }
      if (!isText || !(state.hidden() || state.deleted())) {
        kept.append(rtf, at, end);
        // The text that is taken out may have been what ended this word.
        kept.append(word.isEmpty() || word.equals("bin") || rtf.charAt(end - 1) == ' ' ? "" : " ");
      } else if (state.hidden()) {
        out.markPartial();
      }
      if (outer.isEmpty()) {
        // A stray brace may have ended the document early, and then there is more.
        if (rtf.indexOf('\\', end) < 0) {
          return kept.toString();
        }
        break;
      }
      if (outer.size() > DocumentLimits.DEPTH) {
        throw new UnreadableDocument(UnreadableReason.TOO_DEEP);
      }
      at = end;
    }
    // Tika does not report a file that is cut short.
    throw new UnreadableDocument(UnreadableReason.CORRUPT);
  }
}
