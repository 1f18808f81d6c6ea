package dev.staygone.simulator.operations;

import dev.staygone.ledger.PushedChange;
import dev.staygone.push.Batch;
import dev.staygone.spi.Readers;
import dev.staygone.spi.Source;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What happens at the sources. */
final class SourceEvents {
  private final World world;
  private final List<SourceRecord> sent = new ArrayList<>();
  private final Set<String> everCut = new HashSet<>();

  SourceEvents(World world) {
    this.world = world;
  }

  /** Adds a source to the config. Its other location has most of the same IDs, and a few more. */
  Upstream add(String name, SourceKind kind, boolean trustsRecreation, int cap, int records) {
    Upstream source = new Upstream(name, kind, trustsRecreation, cap, world.clock.instant());
    for (int n = 0; n < records; n++) {
      Readers readers = n % 3 == 0 ? Person.readers(Person.ANN, Person.BOB) : Readers.EVERYONE;
      source.origins.get(0).set(SourceRecord.first(source.id(n), readers), true);
      source.origins.get(1).set(SourceRecord.first(source.id(n + 2), readers), true);
    }
    source.origins.forEach(origin -> origin.publish(world.clock.instant()));
    world.upstreams.add(source);
    world.note(
        "%s is %s with %d records, a cap of %d and %s recreation"
            .formatted(name, kind, records, cap, trustsRecreation ? "trusted" : "reviewed"));
    return source;
  }

  void create(Upstream source) {
    change(
        source,
        SourceRecord.first(source.id(100 + source.origin.docs().size()), Readers.EVERYONE),
        true);
  }

  void edit(Upstream source, String id) {
    change(source, doc(source, id).edited(), true);
  }

  void share(Upstream source, String id, Readers readers) {
    SourceRecord shared = doc(source, id).with(readers);
    change(source, source.kind == SourceKind.ROTATED ? shared : shared.bumped(), true);
  }

  /** A feed that is not trusted may fail to tell of it. */
  void delete(Upstream source, String id, boolean told) {
    SourceRecord gone =
        doc(source, id)
            .with(
                source.kind == SourceKind.ROTATED
                    ? SourceRecord.Presence.TRASHED
                    : SourceRecord.Presence.GONE);
    change(
        source, source.isPulled() ? gone : gone.bumped(), told || source.kind != SourceKind.FEED);
  }

  void bringBack(Upstream source, String id) {
    SourceRecord back = doc(source, id).with(SourceRecord.Presence.PRESENT);
    change(source, source.isPulled() ? back : back.bumped(), true);
  }

  private static SourceRecord doc(Upstream source, String id) {
    return source.origin.find(id).orElseThrow();
  }

  private void change(Upstream source, SourceRecord sourceRecord, boolean told) {
    if (source.isPulled()) {
      world.happen(
          source.origin.location + " has " + sourceRecord,
          () -> source.origin.set(sourceRecord, told));
    } else if (source.configured && !source.barred.contains(sourceRecord.id())) {
      world.deliver(
          "the writer sends " + sourceRecord,
          () -> {
            source.origin.set(sourceRecord, told);
            send(source, List.of(sourceRecord), true);
          });
    }
  }

  /** As a writer does at first, and after a restore. */
  void sendAll(Upstream source) {
    List<SourceRecord> all =
        source.origin.docs().stream()
            .filter(sourceRecord -> !source.barred.contains(sourceRecord.id()))
            .toList();
    world.deliver("the writer sends everything", () -> send(source, all, true));
  }

  /** Sends every earlier state of a record again, as a queue that is rewound does. */
  void replay(Upstream source, String id) {
    List<SourceRecord> stale =
        sent.stream()
            .filter(
                sourceRecord ->
                    sourceRecord.id().equals(id) && !sourceRecord.equals(doc(source, id)))
            .toList();
    world.deliver(
        "the writer replays " + stale,
        () -> stale.forEach(sourceRecord -> send(source, List.of(sourceRecord), false)));
  }

  private void send(Upstream source, List<SourceRecord> docs, boolean current) {
    world
        .product()
        .operations
        .sources()
        .apply(
            source.name,
            ProductProcess.WRITER,
            batch ->
                docs.forEach(
                    sourceRecord -> batch.add(pushOf(source, sourceRecord, batch, current))),
            report -> true);
    if (current) {
      docs.forEach(
          sourceRecord ->
              source.noteTold(
                  sourceRecord.id(), Optional.of(sourceRecord).filter(SourceRecord::isPresent)));
      docs.stream().filter(sourceRecord -> !sent.contains(sourceRecord)).forEach(sent::add);
    }
  }

  private static PushedChange pushOf(
      Upstream source, SourceRecord sourceRecord, Batch batch, boolean recreate) {
    long generation = sourceRecord.version();
    return source
        .served(sourceRecord)
        .<PushedChange>map(
            served ->
                new PushedChange.Write(
                    sourceRecord.id(),
                    generation,
                    batch.encode(
                        Upstream.pictureOf(sourceRecord.id(), served.text()), served.readers()),
                    recreate,
                    null))
        .orElse(new PushedChange.Delete(sourceRecord.id(), generation));
  }

  void publish(Upstream source) {
    world.happen(
        source.origin.location + " writes an export",
        () -> source.origin.publish(world.clock.instant()));
  }

  /** With its own file time, as {@code cp -p} leaves it. */
  void putBack(Upstream source, Origin.Export export) {
    world.happen(
        "the export of " + export.time() + " is put back", () -> source.origin.export = export);
  }

  void expireFeed(Upstream source) {
    world.happen(
        "the feed of " + source.name + " expires",
        () -> source.origin.oldestPosition = source.origin.events.size());
  }

  void goDown(Upstream source) {
    world.happen(source.origin.location + " goes down", () -> source.origin.down = true);
  }

  /** Its listing leaves these out, and the next pass must halt if they are over the cap. */
  void cutListing(Upstream source, List<String> ids) {
    Origin origin = source.origin;
    long firstMissed =
        ids.stream().filter(everCut::add).filter(id -> world.losses.isHeld(source, id)).count();
    world.happen(origin.location + " does not list " + ids, () -> origin.unlisted.addAll(ids));
    world.commands.reconcile(source);
    if (firstMissed > source.cap.floor() && !origin.down) {
      world.verdicts.requirePage(
          source, "a listing lacks " + firstMissed + " live records, which is over the cap");
    }
  }

  /** It says that these are gone, in its listing, its feed and its answers. */
  void hide(Upstream source, List<String> ids) {
    world.losses.belie(ids);
    world.happen(
        source.origin.location + " wrongly calls " + ids + " gone",
        () -> {
          source.origin.hidden.addAll(ids);
          ids.forEach(id -> source.origin.events.add(new Source.Event(id, null)));
        });
  }

  /**
   * From now on every fetch answers 404. The listing and the feed give cause to ask about these.
   */
  void goBlind(Upstream source, List<String> ids) {
    Origin origin = source.origin;
    everCut.addAll(ids);
    world.happen(
        origin.location + " finds nothing, and casts doubt on " + ids,
        () -> {
          origin.blind = true;
          origin.unlisted.addAll(ids);
          ids.forEach(id -> origin.events.add(new Source.Event(id, null)));
        });
  }

  /** The same, beginning or ending part of the way through a pass. */
  void flicker(Upstream source, List<String> ids, boolean blindAtFirst, int fetches) {
    goBlind(source, ids);
    world.note("it is blind " + (blindAtFirst ? "for " : "after ") + fetches + " fetches");
    source.origin.blind = blindAtFirst;
    source.origin.fetchesBeforeChange = fetches;
    world.commands.reconcile(source);
    source.origin.fetchesBeforeChange = -1;
  }

  void mend(Upstream source) {
    world.happen(source.prefix + " is mended", () -> source.origins.forEach(Origin::mend));
  }
}
