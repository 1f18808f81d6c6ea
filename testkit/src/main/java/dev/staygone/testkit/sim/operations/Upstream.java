package dev.staygone.testkit.sim.operations;

import dev.staygone.spi.Content;
import dev.staygone.spi.Picture;
import dev.staygone.spi.Readers;
import dev.staygone.sync.Pull;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** One source through all the names, locations and mappings that its config entry has had. */
final class Upstream {
  static final String SUBJECT_FIELD = "owner";

  /** Each of its records' IDs begins with this, and so does each of its names. */
  final String prefix;

  final Kind kind;
  final boolean trustsRecreation;
  final Pull.Cap cap;
  final List<Origin> origins;

  /** Records that an operator deleted or erased. */
  final Set<String> barred = new TreeSet<>();

  final Set<String> erased = new TreeSet<>();

  /** What it last told the product about each record. It is empty for one that it called gone. */
  final Map<String, Optional<Doc>> told = new HashMap<>();

  /** Records that it has handed over, and later called gone. Only those can come back. */
  final Set<String> toldGone = new HashSet<>();

  String name;
  Origin origin;

  /** Without it every record is public. */
  boolean mapsReaders = true;

  boolean configured = true;
  boolean retired;

  private final Set<String> handedOver = new HashSet<>();

  Upstream(String prefix, Kind kind, boolean trustsRecreation, int cap, Instant now) {
    this.prefix = prefix;
    this.name = prefix;
    this.kind = kind;
    this.trustsRecreation = trustsRecreation;
    this.cap = new Pull.Cap(cap, 0);
    this.origins =
        List.of(new Origin(prefix + ".east", kind, now), new Origin(prefix + ".west", kind, now));
    this.origin = origins.get(0);
  }

  String id(int number) {
    return prefix + "-" + number;
  }

  static int numberOf(String id) {
    return Integer.parseInt(id.substring(id.lastIndexOf('-') + 1));
  }

  /** Each tenth record is the same person's, also among those that are made later. */
  static String subjectOf(String id) {
    return "person " + numberOf(id) % 10;
  }

  static Picture pictureOf(String id, String text) {
    return new Picture("", new Content.Text(text), Map.of(SUBJECT_FIELD, subjectOf(id)));
  }

  /** Every ID that a run can give to a subject's records. */
  List<String> idsOf(String subject) {
    return IntStream.range(0, 400)
        .mapToObj(this::id)
        .filter(id -> subjectOf(id).equals(subject))
        .toList();
  }

  /** Whether this is one of its names or IDs. */
  boolean owns(String nameOrId) {
    return nameOrId.startsWith(prefix);
  }

  boolean isPulled() {
    return kind != Kind.PUSHED;
  }

  /** The text names what it was made from, so that a copy shows its age. */
  static String textOf(Doc doc, Origin origin, boolean mapsReaders) {
    return settingsOf(origin, mapsReaders) + doc.id() + "@" + doc.edition();
  }

  private static String settingsOf(Origin origin, boolean mapsReaders) {
    return origin.location + (mapsReaders ? "/mapped/" : "/plain/");
  }

  boolean hasSettingsOf(String text) {
    return text.startsWith(settingsOf(origin, mapsReaders));
  }

  /** What a store should hold of a record now, if anything. */
  Optional<Served> due(String id) {
    return retired || barred.contains(id)
        ? Optional.empty()
        : origin.find(id).flatMap(this::served);
  }

  Optional<Served> served(Doc doc) {
    return doc.isPresent()
        ? Optional.of(
            new Served(
                textOf(doc, origin, mapsReaders), mapsReaders ? doc.readers() : Readers.EVERYONE))
        : Optional.empty();
  }

  List<String> dueIds() {
    return origin.docs().stream().map(Doc::id).filter(id -> due(id).isPresent()).toList();
  }

  void noteTold(String id, Optional<Doc> answer) {
    told.put(id, answer);
    if (answer.isPresent()) {
      handedOver.add(id);
    } else if (handedOver.contains(id)) {
      toldGone.add(id);
    }
  }
}
