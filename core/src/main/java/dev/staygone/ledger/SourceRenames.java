package dev.staygone.ledger;

import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Source;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Recognises a renamed source, so that its witnesses and erasures follow it. A pulled source is
 * recognised by its location, and a pushed one by {@code renamed_from}. If they cannot follow, the
 * config is refused.
 */
public final class SourceRenames {
  private final Ledger ledger;
  private final Collection<String> configured;
  private final Map<String, Source.Identity> pulled;
  private final List<SourceLedger> known;

  private SourceRenames(
      Ledger ledger, Collection<String> configured, Map<String, Source.Identity> pulled) {
    this.ledger = ledger;
    this.configured = configured;
    this.pulled = pulled;
    this.known = ledger.sources();
  }

  /**
   * Renames the ledger's sources to match the config. A refusal changes nothing.
   *
   * @param pulled the identity of each configured pulled source
   * @param earlierNames the {@code renamed_from} of each pushed source that has one
   */
  public static void follow(
      Ledger ledger,
      Collection<String> configured,
      Map<String, Source.Identity> pulled,
      Map<String, String> earlierNames) {
    SourceRenames renames = new SourceRenames(ledger, configured, pulled);
    Map<SourceLedger, String> names = new LinkedHashMap<>();
    for (String name : configured) {
      Optional<SourceLedger> found =
          pulled.containsKey(name)
              ? renames.pulledSource(name)
              : renames.pushedSource(name, earlierNames);
      if (found.isPresent() && names.put(found.get(), name) != null) {
        throw Problem.badInput(
            "Two sources are renamed from '" + found.get().name() + "'.",
            "Keep renamed_from on one of them.");
      }
    }
    names.forEach(
        (source, name) -> {
          if (!source.name().equals(name)) {
            source.update(tx -> rename(tx, name));
            ledger.copyNamesToJournal();
          }
        });
  }

  private static void rename(WriteTransaction tx, String name) {
    tx.catalog().rename(tx.source().id(), name);
    tx.tellFeatures(feature -> feature.onRename(tx, name));
    // The stores have the old name beside each record, so everything is delivered again.
    tx.catalog().sinks().stream()
        .filter(sink -> !sink.retired())
        .forEach(sink -> tx.outbox().backfill(sink.id()));
  }

  private Optional<SourceLedger> named(String name) {
    Optional<SourceLedger> named =
        known.stream().filter(source -> source.names().contains(name)).findFirst();
    named.ifPresent(this::requireOneName);
    return named;
  }

  private Optional<SourceLedger> pushedSource(String name, Map<String, String> earlierNames) {
    Optional<SourceLedger> named = named(name);
    String earlier = earlierNames.get(name);
    if (named.isPresent() || known.isEmpty()) {
      return named;
    }
    List<SourceLedger> absent =
        known.stream()
            .filter(source -> !source.isPulled() && namesOf(source).findAny().isEmpty())
            .toList();
    if (earlier != null) {
      return Optional.of(
          absent.stream()
              .filter(source -> source.names().contains(earlier))
              .findFirst()
              .orElseThrow(
                  () ->
                      Problem.badInput(
                          "Source '%s' is renamed from '%s', and no pushed source of that name has left the config."
                              .formatted(name, earlier),
                          "Correct renamed_from, or remove it.")));
    }
    for (SourceLedger source : absent) {
      if (source.wasConfigured()
          && source.names().stream().noneMatch(earlierNames::containsValue)
          && source.read(tx -> tx.configHistory().isConfigured() && tx.records().anyWitness())) {
        throw Problem.badInput(
            "Source '%s' takes the place of '%s', and would take the writes that its deletions and erasures keep out."
                .formatted(name, source.name()),
            "If it is the same source, give it renamed_from: %s. If not, add it beside that one first."
                .formatted(source.name()));
      }
    }
    return Optional.empty();
  }

  private Optional<SourceLedger> pulledSource(String name) {
    Optional<SourceLedger> named = named(name);
    Hash location = locationOf(name);
    List<Integer> there = ledger.read(shared -> shared.catalog().sourcesAt(location));
    if (named.filter(source -> there.contains(source.id())).isPresent()) {
      return named;
    }
    List<SourceLedger> earlier =
        known.stream()
            .filter(source -> there.contains(source.id()))
            .filter(source -> namesOf(source).noneMatch(its -> pointsAt(its, location)))
            .toList();
    boolean alone =
        pulled.keySet().stream().filter(other -> isNew(other) && pointsAt(other, location)).count()
            == 1;
    if (named.isEmpty()
        && alone
        && earlier.size() == 1
        && namesOf(earlier.get(0)).findAny().isEmpty()) {
      return Optional.of(earlier.get(0));
    }
    earlier.forEach(
        source ->
            refuseIfDeletionsWouldBeLost(
                source,
                "Source '%s' points at what '%s' did, and cannot take its place"
                    .formatted(name, source.name())));
    refuseOtherIds(name, there);
    if (named.isEmpty()) {
      known.stream()
          .filter(source -> source.isPulled() && namesOf(source).findAny().isEmpty())
          .filter(source -> source.read(tx -> tx.state().settings == null && tx.state().live() > 0))
          .forEach(
              source ->
                  refuseIfDeletionsWouldBeLost(
                      source,
                      "Source '%s' may be '%s' renamed, whose location the ledger has not seen"
                          .formatted(name, source.name())));
    }
    return named;
  }

  /** An erased record is known only by its ID, so under another ID field it would return. */
  private void refuseOtherIds(String name, List<Integer> there) {
    Hash naming = ledger.namingKey(requireNonNull(pulled.get(name)));
    List<Integer> alike =
        ledger.read(shared -> shared.catalog().sourcesAt(locationOf(name), naming));
    for (SourceLedger source : known) {
      if (there.contains(source.id())
          && !alike.contains(source.id())
          && !source.read(tx -> tx.erasures().keys(source.id(), Hash.ZERO, 1)).isEmpty()) {
        throw Problem.badInput(
            "Source '%s' points at what '%s' does, and takes its IDs from another field. Records that were erased from '%2$s' would come back."
                .formatted(name, source.name()),
            "Give both the same id.");
      }
    }
  }

  private void requireOneName(SourceLedger source) {
    List<String> names = namesOf(source).toList();
    if (names.size() > 1) {
      throw Problem.badInput(
          "The names '%s' belong to one source, which was renamed."
              .formatted(String.join("' and '", names)),
          "Give the new source a name that has not been used.");
    }
  }

  private static void refuseIfDeletionsWouldBeLost(SourceLedger source, String cause) {
    if (source.read(tx -> tx.records().anyDeletedByOperator())) {
      throw Problem.badInput(
          cause
              + ". Records that were erased or deleted from '"
              + source.name()
              + "' would come back.",
          "Point '%s' where it pointed before, and run 'staygone sync'. Then rename or add one source at a time."
              .formatted(source.name()));
    }
  }

  private Stream<String> namesOf(SourceLedger source) {
    return source.names().stream().filter(configured::contains);
  }

  private boolean isNew(String name) {
    return known.stream().noneMatch(source -> source.names().contains(name));
  }

  private boolean pointsAt(String name, Hash location) {
    return pulled.containsKey(name) && locationOf(name).equals(location);
  }

  private Hash locationOf(String name) {
    return ledger.locationKey(requireNonNull(pulled.get(name)));
  }
}
