package dev.staygone.audit.detect;

import dev.staygone.spi.Advice;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.ForeignStoreType;
import dev.staygone.spi.Problem;
import dev.staygone.work.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the one collection and field of a store that hold a source's IDs, or refuses to guess. */
public final class IndexSearch {
  /** One collection of a store, and the type that reads it. */
  public record Index(String type, ForeignStoreType.Detected detected) {
    public String name() {
      return detected.collection();
    }
  }

  /** The way to read a store that fits the source. */
  public record Found(Index index, ForeignStoreType.IdField field, IdMatch match) {}

  private final SourceIds source;
  private final IdHints hints;
  private final BiFunction<Index, ForeignStoreType.IdField, ForeignStore> open;
  private final Progress progress;
  private @Nullable String storedExample;
  private boolean sawNestedNames;

  public IndexSearch(
      SourceIds source,
      IdHints hints,
      BiFunction<Index, ForeignStoreType.IdField, ForeignStore> open,
      Progress progress) {
    this.source = source;
    this.hints = hints;
    this.open = open;
    this.progress = progress;
  }

  /**
   * Looks at the first rows of each collection, and then at all rows of the one that fits.
   *
   * @param showIds whether a message may quote an ID
   * @throws Problem for bad input, with the choices, unless exactly one way fits
   */
  public Found among(List<Index> indexes, boolean showIds) {
    if (source.count() == 0) {
      throw Problem.badInput(
          "The source lists nothing, so it cannot be believed. Nothing was changed.",
          "Check that --from names the right folder, and that it is mounted.");
    }
    List<List<Found>> fitting = new ArrayList<>();
    List<Problem> failures = new ArrayList<>();
    for (Index index : indexes) {
      try {
        Optional.of(fields(index)).filter(fields -> !fields.isEmpty()).ifPresent(fitting::add);
      } catch (Problem unreadable) {
        failures.add(unreadable);
      }
    }
    // A table that this login may not read is not the one that was meant, unless no other is.
    if (!failures.isEmpty()
        && (fitting.isEmpty() || failures.stream().anyMatch(failure -> !failure.isBadInput()))) {
      throw failures.get(0);
    }
    if (fitting.isEmpty()) {
      throw nothingFits(indexes, showIds);
    }
    if (fitting.size() > 1) {
      throw unsure(
          new Advice(
              "Several collections hold this source's records: "
                  + list(
                      fitting.stream().map(fields -> fields.get(0)), found -> found.index().name())
                  + ".",
              "Name one with --collection."));
    }
    return chooseField(fitting.get(0));
  }

  private List<Found> fields(Index index) {
    List<Found> found = new ArrayList<>();
    for (ForeignStoreType.IdField field : index.detected().idFields()) {
      StoreSample sample = sample(index, field, StoreSample.SIZE - 1);
      Optional<IdMatch> match = IdMatch.of(sample, source, hints);
      if (match.isEmpty()
          && !sample.readToEnd()
          && field.equals(index.detected().idFields().get(0))) {
        // The first rows may all be another source's.
        sample = sample(index, field, Long.MAX_VALUE);
        match = IdMatch.of(sample, source, hints);
      }
      match.ifPresent(it -> found.add(new Found(index, field, it)));
      if (match.isEmpty()) {
        Set<String> ids = sample.chunks().keySet();
        storedExample =
            storedExample == null ? ids.stream().findFirst().orElse(null) : storedExample;
        sawNestedNames |= ids.stream().anyMatch(source.nestedNamesAmong(ids.stream()));
      }
    }
    return found;
  }

  private Found chooseField(List<Found> fields) {
    List<Found> sure = fields.stream().filter(found -> found.match().doubt() == null).toList();
    Found first = sure.isEmpty() ? fields.get(0) : sure.get(0);
    if (sure.stream().anyMatch(other -> disagrees(other.match(), first.match()))) {
      throw unsure(
          new Advice(
              "Several fields could hold the source's ID, and they disagree: "
                  + list(sure.stream(), found -> found.field().name())
                  + ".",
              "Name one with --id-field."));
    }
    StoreSample whole = sample(first.index(), first.field(), Long.MAX_VALUE);
    IdMatch match =
        IdMatch.of(whole, source, hints)
            .orElseThrow(() -> nothingFits(List.of(first.index()), false));
    Advice doubt = match.doubt();
    if (doubt != null) {
      throw unsure(doubt);
    }
    return new Found(first.index(), first.field(), match);
  }

  /** Whether a less likely field names many records that the likeliest does not. */
  private static boolean disagrees(IdMatch other, IdMatch first) {
    long more = other.matched().stream().filter(id -> !first.matched().contains(id)).count();
    return more * 2 >= first.matched().size() && (!other.textsDiffer() || first.textsDiffer());
  }

  private StoreSample sample(Index index, ForeignStoreType.IdField field, long mostRows) {
    try (ForeignStore store = open.apply(index, field)) {
      return StoreSample.read(store, mostRows, progress);
    }
  }

  private Problem nothingFits(List<Index> indexes, boolean showIds) {
    if (sawNestedNames) {
      return unsure(IdMatch.namesOnly());
    }
    String names = indexes.stream().limit(20).map(Index::name).collect(Collectors.joining(", "));
    String examples =
        storedExample == null
            ? " No row with an ID was found."
            : showIds
                ? " The store has IDs like '%s'. The source has IDs like '%s'."
                    .formatted(storedExample, source.example().orElse(""))
                : "";
    return unsure(
        new Advice(
            "Too few of the IDs in "
                + names
                + " match the source's to be sure that it is their source."
                + examples,
            "Check that --from names what your pipeline indexed. If it does, give --id-field or --id-prefix."));
  }

  private static String list(Stream<Found> choices, Function<Found, String> name) {
    return choices
        .map(
            found ->
                "%s (%d of %d sampled IDs match)"
                    .formatted(
                        name.apply(found), found.match().matched().size(), found.match().sampled()))
        .collect(Collectors.joining(", "));
  }

  private static Problem unsure(Advice why) {
    return Problem.badInput(why.cause() + " Nothing was changed.", why.nextStep());
  }
}
