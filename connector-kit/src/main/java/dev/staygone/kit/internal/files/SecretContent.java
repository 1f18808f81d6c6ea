package dev.staygone.kit.internal.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds secrets in a file that is text. A manual's placeholder, as in {@code BEGIN ... END}, is
 * none.
 */
public final class SecretContent {
  private static final int HEAD = 1024;

  /** Each pattern begins with a literal, which Java finds quickly. */
  private static final List<Pattern> KEYS =
      patterns(
          // The key may be quoted, escaped or indented, and may have headers before its first line.
          "PRIVATE KEY(?: BLOCK)?-----(?<!END[A-Z ]{1,30}-----)(?s:(?!-----END).){0,200}?[A-Za-z0-9+/]{40}",
          "PuTTY-User-Key-File-\\d: ",
          "AGE-SECRET-KEY-1[A-Z0-9]{50}",
          "client-key-data\"?: *\"?[A-Za-z0-9+/]{40}");

  private static final List<Pattern> TOKENS =
      patterns(
          "gh[pousr]_([A-Za-z0-9]{36})",
          "github_pat_(\\w{60})",
          "glpat-([\\w-]{20})",
          "xox[abprs]-(\\d{9,}-[\\w-]{20,200})",
          "k_live_(?<=[sr]k_live_)([A-Za-z0-9]{24})",
          "sk-(?:proj|ant)-([\\w-]{40})",
          "AccountKey=([A-Za-z0-9+/]{86})==",
          "secret_access_key[\"' :=]{1,9}([A-Za-z0-9+/]{40})",
          "SECRET_ACCESS_KEY[\"' :=]{1,9}([A-Za-z0-9+/]{40})");

  private static final String SETTING =
      "(?i:password|passwd|secret|(?:secret|api|access|private)[_.-]?key|(?:access|auth|api|refresh|bot)[_.-]?token)";

  /** A value that begins like a reference, as {@code ${NAME}} does, is not the secret itself. */
  private static final String VALUE = "([!-~&&[^\"'<>$%{\\[(!&*|/]][!-~&&[^\"'<]]{5,200}+)";

  private static final Pattern PASSWORD_IN_URL =
      Pattern.compile("://[^\\s/:@\"]{0,99}:([^\\s/@\"$%{<*][^\\s/@\"]{2,99})@");
  private static final List<Pattern> IN_SETTINGS =
      List.of(
          Pattern.compile(
              "(?m)"
                  + SETTING
                  + "[\"']?[ \\t]{0,9}[:=>][ \\t]{0,9}[\"']?"
                  + VALUE
                  + "(?=[\"'<]|[ \\t]*(?:[#}]|$))"),
          PASSWORD_IN_URL);
  private static final List<Pattern> IN_CODE =
      List.of(
          Pattern.compile(SETTING + "[\"']? ?[:=] ?[\"'](?=[^\"']{0,200}\\d)" + VALUE + "[\"']"),
          PASSWORD_IN_URL);

  private static final Pattern KUBERNETES_SECRET =
      Pattern.compile("kind\"?: *\"?Secret\\b(?s:.{0,2000}?)\\b(?:stringData|data)\"?:");
  private static final Pattern TERRAFORM_STATE =
      Pattern.compile("\"terraform_version\"(?s:.{0,200}?)\"lineage\"");

  /** A capitalised word is a label, as in a file of translations. */
  private static final Pattern PLACEHOLDER =
      Pattern.compile(
          "(?i:.*(?:example|xxxx|your|change_?me|redacted|placeholder|\\.\\.\\.).*"
              + "|pass(?:word)?|secret|string|required|false,?|null,?|true,?)|[A-Z][a-z]+:?");

  private SecretContent() {}

  /** What kind of secret the file holds, as in "a private key". */
  public static Optional<String> find(String name, byte[] bytes) {
    String head = new String(bytes, 0, Math.min(bytes.length, HEAD), ISO_8859_1);
    boolean wide = head.startsWith("\u00ff\u00fe") || head.startsWith("\u00fe\u00ff");
    if (!wide && (head.indexOf(0) >= 0 || head.startsWith("%PDF-"))) {
      return Optional.empty();
    }
    String text = new String(bytes, wide ? UTF_16 : ISO_8859_1);
    if (KEYS.stream().anyMatch(key -> key.matcher(text).find())) {
      return Optional.of("a private key");
    }
    if (hasValue(TOKENS, text)) {
      return Optional.of("an access token");
    }
    boolean password =
        FileFormats.isSettings(name)
            ? hasValue(IN_SETTINGS, text)
                || KUBERNETES_SECRET.matcher(text).find()
                || TERRAFORM_STATE.matcher(text).find()
            : FileFormats.isCode(name) && hasValue(IN_CODE, text);
    return password ? Optional.of("a password") : Optional.empty();
  }

  private static boolean hasValue(List<Pattern> patterns, String text) {
    return patterns.stream()
        .anyMatch(
            pattern ->
                pattern
                    .matcher(text)
                    .results()
                    .anyMatch(hit -> !PLACEHOLDER.matcher(hit.group(1)).matches()));
  }

  private static List<Pattern> patterns(String... regexes) {
    return Stream.of(regexes).map(Pattern::compile).toList();
  }
}
