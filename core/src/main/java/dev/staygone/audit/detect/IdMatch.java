package dev.staygone.audit.detect;

import dev.staygone.audit.StoredIdFormat;
import dev.staygone.spi.Advice;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How well one field of a store matches the source's IDs.
 *
 * @param matched the source's IDs that the sample has
 * @param sampled the number of distinct IDs in the sample
 * @param textsDiffer whether most of the chunks that were compared are not in their records
 * @param doubt why the format must not be used, if it must not
 */
public record IdMatch(
    StoredIdFormat format,
    Set<String> matched,
    int sampled,
    boolean textsDiffer,
    @Nullable Advice doubt) {
  private static final int MOST_SKIPPED = 50;

  /** Nothing if the IDs are not the source's. */
  static Optional<IdMatch> of(StoreSample sample, SourceIds source, IdHints hints) {
    Set<String> stored = sample.chunks().keySet();
    StoredIdFormat spelling = bestSpelling(stored, source);
    Map<String, String> chunks = new LinkedHashMap<>();
    sample.chunks().forEach((id, chunk) -> chunks.putIfAbsent(spelling.respell(id), chunk));
    Predicate<String> isSourceId =
        source.idsAmong(
            Stream.concat(
                Stream.concat(stored.stream(), chunks.keySet().stream())
                    .flatMap(PrefixChoice::tails),
                hints.prefixes().stream()
                    .flatMap(
                        prefix ->
                            chunks.keySet().stream()
                                .filter(id -> id.startsWith(prefix))
                                .map(id -> id.substring(prefix.length())))));
    PrefixChoice choice = new PrefixChoice(chunks, isSourceId, source, hints);
    if (choice.chosen().stream().allMatch(one -> one.matched() == 0)) {
      return Optional.empty();
    }
    List<String> prefixes = choice.chosen().stream().map(PrefixChoice.Candidate::prefix).toList();
    StoredIdFormat unguarded = new StoredIdFormat(prefixes, spelling.respellings(), List.of());
    Set<String> skipped = new TreeSet<>();
    Set<String> unclear = new TreeSet<>(bareNames(stored, unguarded, isSourceId, source));
    // With no prefix, each audit finds the bare names by itself.
    if (!prefixes.equals(List.of(""))) {
      skipped.addAll(unclear);
    }
    for (String id : stored) {
      unguarded
          .sourceId(id)
          .filter(isSourceId.negate())
          .ifPresent(
              unmatched -> {
                String respelt = spelling.respell(id);
                if (unmatched.equals(respelt)) {
                  SourceIds.rootOf(unmatched)
                      .filter(root -> !source.hasRoot(root))
                      .ifPresent(root -> skipped.addAll(otherRoots(root, respelt, prefixes)));
                }
                // A record whose own ID looks like a part of another must not pass for a ghost.
                if (new StoredIdFormat(prefixes, Set.of(), List.of())
                    .sourceId(id)
                    .filter(isSourceId)
                    .isPresent()) {
                  unclear.add(respelt);
                  skipped.add(respelt);
                }
              });
    }
    StoredIdFormat format =
        new StoredIdFormat(prefixes, spelling.respellings(), List.copyOf(skipped));
    Set<String> matched =
        stored.stream()
            .flatMap(id -> format.sourceId(id).stream())
            .filter(isSourceId)
            .collect(Collectors.toSet());
    Advice doubt = null;
    if (!choice.rivals().isEmpty()) {
      doubt =
          new Advice(
              "Several prefixes could stand for the source: "
                  + Stream.concat(choice.chosen().stream(), choice.rivals().stream())
                      .map(
                          one ->
                              "'%s' (%d of %d IDs match)"
                                  .formatted(one.prefix(), one.matched(), one.under()))
                      .collect(Collectors.joining(", "))
                  + ".",
              "Name the right ones, each with --id-prefix.");
    } else if (!unclear.isEmpty()
        && (unclear.size() > MOST_SKIPPED
            || unclear.size() * 4 > matched.size()
            || !sample.hasEveryId())) {
      doubt = namesOnly();
    }
    return Optional.of(
        new IdMatch(
            format,
            matched,
            chunks.size(),
            choice.chosen().get(0).texts() == PrefixChoice.Texts.DIFFER,
            doubt));
  }

  static Advice namesOnly() {
    return new Advice(
        "The store's IDs look like file names without their folders, so they do not say which file is meant.",
        "Point --from at the folder that holds those files, name a field that has the path with --id-field, or have your pipeline store the path.");
  }

  /**
   * Where a root also leads to the source, only the folders that part from that way are skipped.
   */
  private static List<String> otherRoots(String root, String id, List<String> prefixes) {
    return IntStream.rangeClosed(root.length(), id.length())
        .filter(end -> end == id.length() || id.charAt(end - 1) == '/')
        .mapToObj(end -> id.substring(0, end))
        .filter(start -> prefixes.stream().noneMatch(prefix -> prefix.startsWith(start)))
        .limit(1)
        .toList();
  }

  /**
   * Where no matching ID has a folder, the stored IDs that could also mean a file in a subfolder.
   */
  private static List<String> bareNames(
      Set<String> stored, StoredIdFormat format, Predicate<String> isSourceId, SourceIds source) {
    List<String> ids = stored.stream().flatMap(id -> format.sourceId(id).stream()).toList();
    if (ids.stream().anyMatch(id -> id.contains("/") && SourceIds.rootOf(id).isEmpty())) {
      return List.of();
    }
    Predicate<String> nested = source.nestedNamesAmong(ids.stream());
    return stored.stream()
        .filter(
            id ->
                format
                    .sourceId(id)
                    .filter(
                        name ->
                            nested.test(name)
                                && (format.prefixes().contains("") || !isSourceId.test(name)))
                    .isPresent())
        .map(format::respell)
        .toList();
  }

  /** Keeps each respelling that changes some ID, unless fewer IDs then match. */
  private static StoredIdFormat bestSpelling(Set<String> stored, SourceIds source) {
    Set<StoredIdFormat.Respelling> best = EnumSet.noneOf(StoredIdFormat.Respelling.class);
    long most = matches(stored, best, source);
    for (StoredIdFormat.Respelling next :
        List.of(
            StoredIdFormat.Respelling.BACKSLASHES,
            StoredIdFormat.Respelling.PART_SUFFIX,
            StoredIdFormat.Respelling.PERCENT_ENCODING,
            StoredIdFormat.Respelling.NFC,
            StoredIdFormat.Respelling.NFD)) {
      StoredIdFormat soFar = spelt(best);
      if (stored.stream().map(soFar::respell).allMatch(id -> next.apply(id).equals(id))) {
        continue;
      }
      best.add(next);
      long count = matches(stored, best, source);
      boolean unicode =
          next == StoredIdFormat.Respelling.NFC || next == StoredIdFormat.Respelling.NFD;
      if (count < most || (count == most && unicode)) {
        best.remove(next);
      }
      most = Math.max(most, count);
    }
    return spelt(best);
  }

  private static long matches(
      Set<String> stored, Set<StoredIdFormat.Respelling> respellings, SourceIds source) {
    List<String> ids = stored.stream().map(spelt(respellings)::respell).toList();
    Predicate<String> isSourceId = source.idsAmong(ids.stream().flatMap(PrefixChoice::tails));
    return ids.stream().filter(id -> PrefixChoice.tails(id).anyMatch(isSourceId)).count();
  }

  private static StoredIdFormat spelt(Set<StoredIdFormat.Respelling> respellings) {
    return new StoredIdFormat(List.of(""), respellings, List.of());
  }
}
