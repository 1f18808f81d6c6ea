package dev.staygone.simulator.operations;

import dev.staygone.spi.Body;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import dev.staygone.sync.PullSettings;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One source through all the names, locations and mappings that its config entry has had. */
final class Upstream {
  static final String SUBJECT_FIELD = "owner";

  /** Each of its records' IDs begins with this, and so does each of its names. */
  final String prefix;

  final SourceKind kind;
  final boolean trustsRecreation;
  final PullSettings.Cap cap;
  final List<Origin> origins;

  /** Records that an operator deleted or erased. */
  final Set<String> barred = new TreeSet<>();

  final Set<String> erased = new TreeSet<>();

  /** What it last told the product about each record. It is empty for one that it called gone. */
  final Map<String, Optional<SourceRecord>> told = new HashMap<>();

  /** Records that it has handed over, and later called gone. Only those can come back. */
  final Set<String> toldGone = new HashSet<>();

  /** The record that an operator's command is deleting, and that is barred once it has ended. */
  @Nullable String beingDeleted;

  String name;
  Origin origin;

  /** Without it every record is public. */
  boolean mapsReaders = true;

  boolean configured = true;
  boolean retired;

  private final Set<String> handedOver = new HashSet<>();

  Upstream(String prefix, SourceKind kind, boolean trustsRecreation, int cap, Instant now) {
    this.prefix = prefix;
    this.name = prefix;
    this.kind = kind;
    this.trustsRecreation = trustsRecreation;
    this.cap = new PullSettings.Cap(cap, 0);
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

  static RecordContent pictureOf(String id, String text) {
    return new RecordContent("", new Body.Text(text), Map.of(SUBJECT_FIELD, subjectOf(id)));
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
    return kind != SourceKind.PUSHED;
  }

  /**
   * The text names what it was made from, so that a copy shows its age. That is in the middle of a
   * sentence, since an audit is unsure of several changes at a chunk's start.
   */
  static String textOf(SourceRecord sourceRecord, Origin origin, boolean mapsReaders) {
    return "The staff handbook has a page that is called "
        + settingsOf(origin, mapsReaders)
        + sourceRecord.id()
        + "@"
        + sourceRecord.edition()
        + " which says that the staff keep their desks tidy and lock the front door when they leave.";
  }

  private static String settingsOf(Origin origin, boolean mapsReaders) {
    return origin.location + (mapsReaders ? "/mapped/" : "/plain/");
  }

  boolean hasSettingsOf(String text) {
    return text.contains(settingsOf(origin, mapsReaders));
  }

  /** What a store should hold of a record now, if anything. */
  Optional<Served> due(String id) {
    return retired || barred.contains(id)
        ? Optional.empty()
        : origin.find(id).flatMap(this::served);
  }

  Optional<Served> served(SourceRecord sourceRecord) {
    return sourceRecord.isPresent()
        ? Optional.of(
            new Served(
                textOf(sourceRecord, origin, mapsReaders),
                mapsReaders ? sourceRecord.readers() : Readers.EVERYONE))
        : Optional.empty();
  }

  List<String> dueIds() {
    return origin.docs().stream().map(SourceRecord::id).filter(id -> due(id).isPresent()).toList();
  }

  void noteTold(String id, Optional<SourceRecord> answer) {
    told.put(id, answer);
    if (answer.isPresent()) {
      handedOver.add(id);
    } else if (handedOver.contains(id)) {
      toldGone.add(id);
    }
  }
}
