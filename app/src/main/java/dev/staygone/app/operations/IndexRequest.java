package dev.staygone.app.operations;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A source and someone else's store, as a user typed them.
 *
 * @param from a folder, an export, or a source's name in the config
 * @param store a URL, which may hold a password, or a path
 * @param idPrefixes empty to detect them
 * @param idsIgnored the beginnings of another source's IDs
 */
public record IndexRequest(
    String from,
    String store,
    @Nullable String collection,
    @Nullable String idField,
    List<String> idPrefixes,
    List<String> idsIgnored) {
  private static final Pattern PASSWORD =
      Pattern.compile(
          "(?is)(?<=://)[^/:]*:(?!\\d+/[^@]*\\?)(.*)(?=@)|[?&;][\\w-]*(?:password|pwd|token|secret|key)=([^&;]*)");

  /** The store's address with any password hidden. */
  public String shownStore() {
    return PASSWORD
        .matcher(store)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    store.substring(found.start(), found.start(found.group(1) == null ? 2 : 1))
                        + "***"));
  }

  List<String> passwords() {
    return PASSWORD
        .matcher(store)
        .results()
        .map(found -> found.group(found.group(1) == null ? 2 : 1))
        .toList();
  }

  /** The options for a command line that means the same, without the password. */
  public String asOptions() {
    return "--from "
        + quoted(from)
        + " --store "
        + quoted(shownStore())
        + (collection == null ? "" : " --collection " + quoted(collection))
        + (idField == null ? "" : " --id-field " + quoted(idField))
        + repeated("--id-prefix", idPrefixes)
        + repeated("--id-ignore", idsIgnored);
  }

  private static String repeated(String option, List<String> values) {
    return values.stream()
        .map(value -> " " + option + " " + quoted(value))
        .collect(Collectors.joining());
  }

  private static String quoted(String word) {
    return word.matches("[\\w./:@+=-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  @Override
  public String toString() {
    return asOptions();
  }
}
