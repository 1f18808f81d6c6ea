package dev.staygone.sources.drives;

import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Which files are synced, by extension. The default is those whose text can be extracted. */
public final class ExtensionFilter {
  public static final Option<List<String>> OPTION =
      Option.texts("extensions", "The kinds of file to mirror, or `\"*\"` for all.")
          .orElse(
              "txt", "md", "markdown", "csv", "html", "htm", "xhtml", "pdf", "doc", "docx", "rtf");

  private final Set<String> wanted;

  public ExtensionFilter(Settings settings) {
    List<String> typed = settings.get(OPTION);
    if (typed.isEmpty() || !typed.stream().allMatch(it -> it.matches("\\*|\\.?[\\w+-]+"))) {
      throw settings.wrong(
          "extensions",
          "must list file extensions",
          "Write it as in extensions: [pdf, docx], or as extensions: \"*\" for every file.");
    }
    wanted = typed.stream().map(it -> of("." + it)).collect(Collectors.toSet());
  }

  /** What follows a name's last dot, in lower case. */
  public static String of(String name) {
    int dot = name.lastIndexOf('.');
    return dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
  }

  public boolean includes(String name) {
    return wanted.contains("*") || wanted.contains(of(name));
  }
}
