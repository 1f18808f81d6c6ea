package dev.staygone.audit.detect;

import dev.staygone.audit.text.RecordText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides which beginnings of the stored IDs stand for the source. A wrong prefix would make ghosts
 * of another folder's rows, so a few equal file names are not enough: the text must agree too.
 */
final class PrefixChoice {
  private static final int MOST_CANDIDATES = 12;
  private static final int TEXTS_COMPARED = 8;

  /** Whether the sampled chunks under a prefix are in the records that they would belong to. */
  enum Texts {
    AGREE,
    UNKNOWN,
    DIFFER
  }

  /**
   * One possible prefix.
   *
   * @param matched the sampled IDs that are the source's once it is removed
   * @param under all sampled IDs that begin with it
   */
  record Candidate(String prefix, int matched, int under, Texts texts) {
    double share() {
      return matched / (double) under;
    }
  }

  private final Map<String, String> chunks;
  private final Predicate<String> isSourceId;
  private final SourceIds source;
  private final IdHints hints;
  private final List<Candidate> chosen = new ArrayList<>();
  private final List<Candidate> rivals = new ArrayList<>();

  /** The chunks are by respelt ID. The predicate knows the tails of each. */
  PrefixChoice(
      Map<String, String> chunks, Predicate<String> isSourceId, SourceIds source, IdHints hints) {
    this.chunks = chunks;
    this.isSourceId = isSourceId;
    this.source = source;
    this.hints = hints;
    if (hints.prefixes().isEmpty()) {
      candidates().forEach(this::consider);
    } else {
      hints.prefixes().stream().map(this::weigh).forEach(chosen::add);
    }
  }

  /** The ID, and each end of it that follows a separator. */
  static Stream<String> tails(String id) {
    boolean path = id.contains("/");
    return IntStream.range(0, id.length())
        .filter(at -> at == 0 || (path ? "/:" : ":_-#=|").indexOf(id.charAt(at - 1)) >= 0)
        .limit(32)
        .mapToObj(id::substring);
  }

  List<Candidate> chosen() {
    return chosen;
  }

  /** Prefixes that could be meant instead of the first chosen one. */
  List<Candidate> rivals() {
    return rivals;
  }

  private List<Candidate> candidates() {
    Map<String, Integer> votes = new TreeMap<>();
    chunks
        .keySet()
        .forEach(
            id ->
                tails(id)
                    .filter(isSourceId)
                    .forEach(
                        tail ->
                            votes.merge(
                                id.substring(0, id.length() - tail.length()), 1, Integer::sum)));
    Comparator<String> likeliest =
        Comparator.comparing((String prefix) -> !hints.namesSource(prefix))
            .thenComparing(prefix -> -votes.getOrDefault(prefix, 0))
            .thenComparing(String::length);
    return votes.keySet().stream()
        .sorted(likeliest)
        .limit(MOST_CANDIDATES)
        .map(this::weigh)
        .sorted(
            Comparator.comparing((Candidate one) -> !hints.leadsToSource(one.prefix()))
                .thenComparing(one -> one.texts() == Texts.DIFFER))
        .toList();
  }

  private Candidate weigh(String prefix) {
    List<String> under =
        chunks.keySet().stream()
            .filter(
                id ->
                    id.startsWith(prefix)
                        && chosen.stream()
                            .noneMatch(
                                other ->
                                    extendsPrefix(other.prefix(), prefix)
                                        && id.startsWith(other.prefix())))
            .filter(
                id -> !prefix.isEmpty() || SourceIds.rootOf(id).map(source::hasRoot).orElse(true))
            .toList();
    List<String> matched =
        under.stream().filter(id -> isSourceId.test(id.substring(prefix.length()))).toList();
    Map<String, String> compared = new HashMap<>();
    matched.stream()
        .filter(id -> !chunks.getOrDefault(id, "").isBlank())
        .limit(TEXTS_COMPARED)
        .forEach(id -> compared.put(id.substring(prefix.length()), chunks.getOrDefault(id, "")));
    List<RecordText.Match> matches = source.compare(compared);
    int current = Collections.frequency(matches, RecordText.Match.CURRENT);
    int stale = Collections.frequency(matches, RecordText.Match.STALE);
    return new Candidate(
        prefix,
        matched.size(),
        Math.max(1, under.size()),
        current + stale == 0 ? Texts.UNKNOWN : current >= stale ? Texts.AGREE : Texts.DIFFER);
  }

  private void consider(Candidate candidate) {
    String prefix = candidate.prefix();
    if (chosen.isEmpty()) {
      if (canStandAlone(candidate)) {
        chosen.add(candidate);
      }
    } else if (hints.leadsToSource(prefix)) {
      chosen.add(candidate);
    } else if (chosen.stream().noneMatch(other -> isSubfolder(prefix, other.prefix()))) {
      boolean holdsAnother =
          chosen.stream().anyMatch(other -> extendsPrefix(other.prefix(), prefix));
      considerAnother(holdsAnother ? weigh(prefix) : candidate);
    }
  }

  private void considerAnother(Candidate candidate) {
    String prefix = candidate.prefix();
    Candidate first = chosen.get(0);
    boolean conflicts =
        hints.leadsElsewhere(prefix)
            || chosen.stream()
                .anyMatch(
                    other ->
                        isSubfolder(other.prefix(), prefix)
                            || areSiblings(other.prefix(), prefix)
                            || areOtherSites(other.prefix(), prefix));
    if (!conflicts && canJoin(candidate)) {
      chosen.add(candidate);
      return;
    }
    boolean firstIsSure =
        hints.leadsToSource(first.prefix())
            || (hints.namesSource(first.prefix()) && !hints.namesSource(prefix));
    if (conflicts
        && !firstIsSure
        && canStandAlone(candidate)
        && candidate.texts().compareTo(first.texts()) <= 0) {
      rivals.add(candidate);
    }
  }

  private boolean canStandAlone(Candidate one) {
    if (one.matched() == 0) {
      return false;
    }
    if (hints.leadsToSource(one.prefix())
        || (one.matched() == one.under() && one.matched() == source.count())) {
      return true;
    }
    boolean named = hints.namesSource(one.prefix());
    boolean several = one.matched() >= 3;
    return switch (one.texts()) {
      case AGREE -> several || one.share() >= (named ? 0.2 : 0.5);
      case UNKNOWN ->
          several
              ? named || one.share() >= 0.5 || one.matched() * 2L >= source.count()
              : one.share() >= 0.5 && (named || one.prefix().isEmpty());
      case DIFFER -> (several && one.share() >= 0.8) || (named && one.share() >= 0.5);
    };
  }

  private boolean canJoin(Candidate one) {
    boolean named =
        hints.namesSource(one.prefix())
            || isBare(one.prefix())
            || lastName(one.prefix()).equals(lastName(chosen.get(0).prefix()));
    return one.matched() > 0
        && one.share() >= 0.5
        && switch (one.texts()) {
          case AGREE -> named || one.matched() >= 3;
          case UNKNOWN -> named && (one.matched() > 1 || one.under() == 1);
          case DIFFER -> false;
        };
  }

  /** A deleted subfolder may have held files whose names the root has too. Its rows are ghosts. */
  private boolean isSubfolder(String inner, String outer) {
    boolean ownRoot =
        isBare(outer)
            && (isBare(inner) || SourceIds.rootOf(inner).isPresent() || hints.namesSource(inner));
    return extendsPrefix(inner, outer) && !ownRoot;
  }

  /** Folders side by side, such as {@code en} and {@code de}, often have the same file names. */
  private static boolean areSiblings(String one, String other) {
    return !isBare(one) && !isBare(other) && parent(one).equals(parent(other));
  }

  /** Two sites, or two versions of one, often have the same page names too. */
  private static boolean areOtherSites(String one, String other) {
    if (!one.startsWith("http") || !other.startsWith("http")) {
      return false;
    }
    return !one.replaceFirst("^https?://(www\\.)?", "")
        .equals(other.replaceFirst("^https?://(www\\.)?", ""));
  }

  private static boolean extendsPrefix(String longer, String shorter) {
    return longer.length() > shorter.length() && longer.startsWith(shorter);
  }

  private static boolean isBare(String prefix) {
    return prefix.isEmpty() || prefix.equals("./");
  }

  private static String parent(String prefix) {
    return prefix.substring(0, prefix.lastIndexOf('/', prefix.length() - 2) + 1);
  }

  private static String lastName(String prefix) {
    return prefix.substring(parent(prefix).length());
  }
}
