package dev.staygone.content;

import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells a mail from a text that only starts with lines like "From: Accounts". */
final class MailHeaders {
  private static final Set<String> MAIL_EXTENSIONS = Names.of("eml msg mbox mht mhtml");
  private static final Set<String> USUAL =
      Names.of("from to subject date received message-id content-type");
  private static final Pattern HEADER = Pattern.compile("(?:\u00ef\u00bb\u00bf)?([!-9;-~]+):");

  private MailHeaders() {}

  /** Under a name that is not a mail's, it takes headers that only a program would write. */
  static boolean startMail(String head, String extension) {
    Set<String> names = new HashSet<>();
    Iterator<String> lines = head.lines().skip(head.startsWith("From ") ? 1 : 0).iterator();
    while (lines.hasNext()) {
      String line = lines.next();
      Matcher header = HEADER.matcher(line);
      if (header.lookingAt()) {
        names.add(header.group(1).toLowerCase(Locale.ROOT));
      } else if (names.isEmpty() || !(line.startsWith(" ") || line.startsWith("\t"))) {
        break;
      }
    }
    if (MAIL_EXTENSIONS.contains(extension)) {
      return !Collections.disjoint(names, USUAL);
    }
    return (names.contains("mime-version") && names.contains("content-type"))
        || (names.contains("from") && (names.contains("message-id") || names.contains("received")));
  }
}
