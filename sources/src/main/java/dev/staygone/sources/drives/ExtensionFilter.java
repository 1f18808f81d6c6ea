package dev.staygone.sources.drives;

import dev.staygone.kit.internal.files.FileFormats;
import dev.staygone.sources.paths.SecretRule;
import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import dev.staygone.spi.SkipReason;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Which of a drive's files are synced. A drive gives no paths, so only a file's name counts. */
public final class ExtensionFilter {
  public static final Option<List<String>> OPTION =
      Option.texts("extensions", "The kinds of file to mirror, or `\"*\"` for all.")
          .whenAbsent("the formats that a folder takes");

  /** Empty for the default formats. */
  private final Set<String> wanted;

  private final SecretRule secrets;

  public ExtensionFilter(Settings settings) {
    List<String> typed = settings.get(OPTION);
    if ((settings.has(OPTION.name()) && typed.isEmpty())
        || !typed.stream().allMatch(it -> it.matches("\\*|\\.?[\\w+-]+"))) {
      throw settings.wrong(
          "extensions",
          "must list file extensions",
          "Write it as in extensions: [pdf, docx], or as extensions: \"*\" for every file.");
    }
    wanted = typed.stream().map(it -> FileFormats.extension("." + it)).collect(Collectors.toSet());
    secrets = new SecretRule(settings, wanted.stream().map(it -> "*." + it).toList());
  }

  public SecretRule secrets() {
    return secrets;
  }

  /** Why a file is not synced, or nothing if it is. */
  public Optional<SkipReason> skips(String name) {
    if (secrets.barsName(name)) {
      return Optional.of(SkipReason.SECRET);
    }
    if (wanted.isEmpty()) {
      return FileFormats.skips(name);
    }
    return wanted.contains("*") || wanted.contains(FileFormats.extension(name))
        ? Optional.empty()
        : Optional.of(SkipReason.EXCLUDED);
  }
}
