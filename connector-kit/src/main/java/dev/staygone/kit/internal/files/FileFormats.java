package dev.staygone.kit.internal.files;

import dev.staygone.spi.SkipReason;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The one list of formats that folders, buckets and drives take by default. It goes by name. */
public final class FileFormats {
  private static final Set<String> DOCUMENTS =
      words(
          """
          txt text md markdown mdx rst adoc asciidoc org tex html htm xhtml mht mhtml pdf epub rtf
          doc docx docm dot dotx odt ott xls xlsx xlsm xltx ods ppt pps pptx pptm ppsx odp
          eml mbox msg tif tiff vtt srt rmd qmd""");
  private static final Set<String> CODE =
      words(
          """
          c h cc cpp cxx hh hpp cs fs vb java kt kts scala groovy gradle clj go rs swift m mm dart zig
          py pyi ipynb rb php pl pm lua r jl ex exs erl hs ml elm lisp el f90 cob pas asm sol
          js mjs cjs jsx ts tsx vue svelte css scss sass less sh bash zsh fish ps1 bat cmd
          sql graphql gql proto thrift tf hcl nix cmake mk dockerfile feature""");
  private static final Set<String> TABLES = words("csv tsv jsonl ndjson");
  private static final Set<String> SETTINGS =
      words("json jsonc json5 xml yaml yml toml ini cfg conf properties");
  private static final Set<String> PICTURES = words("png jpg jpeg gif bmp webp heic svg ico");
  private static final Set<String> WELL_KNOWN =
      words(
          """
          readme license licence copying copyright notice changelog changes history news authors
          contributors contributing maintainers codeowners install todo faq makefile gnumakefile
          dockerfile containerfile jenkinsfile vagrantfile gemfile rakefile procfile justfile""");

  private static final Pattern GENERATED =
      Pattern.compile(
          "(?s).*([.-]min\\.(m?js|css|json)|\\.(bundle|chunk)\\.(js|css)|\\.(js|css)\\.map"
              + "|[.-]lock(\\.(json|ya?ml|hcl))?)|go\\.sum|npm-shrinkwrap\\.json|~\\$.*\\.(xls|ppt)\\w?");

  /** What a folder took by default in release 0.1.0. */
  private static final Pattern FIRST_RELEASE =
      Pattern.compile(
          "(?is).*\\.(txt|text|md|markdown|mdx|rst|adoc|asciidoc|org|html?|xhtml|pdf|docx?)"
              + "|readme|licen[cs]e|copying|copyright|notice|changelog");

  private FileFormats() {}

  /** Why a file of this name is not taken by default, or nothing if it is. */
  public static Optional<SkipReason> skips(String name) {
    if (GENERATED.matcher(name.toLowerCase(Locale.ROOT)).matches()) {
      return Optional.of(SkipReason.GENERATED);
    }
    if (isKnown(name)) {
      return Optional.empty();
    }
    return Optional.of(
        PICTURES.contains(extension(name)) ? SkipReason.PICTURE : SkipReason.UNKNOWN_FORMAT);
  }

  /** What follows a name's last dot, in lower case. */
  public static String extension(String name) {
    int dot = name.lastIndexOf('.');
    return dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
  }

  public static boolean isKnown(String name) {
    return isDocument(name) || isCode(name) || isSettings(name) || TABLES.contains(extension(name));
  }

  public static boolean isDocument(String name) {
    return DOCUMENTS.contains(extension(name))
        || WELL_KNOWN.contains(name.toLowerCase(Locale.ROOT));
  }

  public static boolean isCode(String name) {
    return CODE.contains(extension(name));
  }

  public static boolean isSettings(String name) {
    return SETTINGS.contains(extension(name));
  }

  public static boolean wasAlwaysTaken(String name) {
    return FIRST_RELEASE.matcher(name).matches();
  }

  private static Set<String> words(String text) {
    return Set.of(text.split("\\s+"));
  }
}
