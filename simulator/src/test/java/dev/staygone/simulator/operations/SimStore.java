package dev.staygone.simulator.operations;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A table at one location, which outlives the config entries that point at it. */
final class SimStore {
  final String location;
  final boolean fenced;

  /** By the record's ID. */
  final Map<String, Row> rows = new TreeMap<>();

  final Map<Hash, Long> fences = new TreeMap<>();

  /** The IDs whose bytes lie beneath the rows, until they are compacted away. */
  final Map<Hash, String> bytes = new HashMap<>();

  /** The number of the latest batch that it took. */
  long mark;

  /** The config entry that points at it, if one does. */
  @Nullable String name;

  Trouble trouble = Trouble.NONE;

  /** Whether the ledger or the journal has heard that it was claimed. */
  boolean known;

  /** When it last had trouble, or was not in the config. */
  long troubledAt;

  enum Trouble {
    NONE,
    DOWN,
    /** It fails each removal, and says so. */
    REFUSES_DELETES,
    /** It acknowledges each removal and keeps the row, as under a trigger. */
    IGNORES_DELETES
  }

  /** Who last wrote a row. */
  enum Author {
    PRODUCT,
    OUTSIDER,
    /** The store itself, which acknowledged its removal. */
    STORE
  }

  record Row(Sink.Put put, long writtenAt, Author author) {
    boolean ours() {
      return author == Author.PRODUCT;
    }

    String id() {
      return put.revision().id();
    }

    /** Whether it has no text, as a record has none while it is withdrawn. */
    boolean isEmpty() {
      return served().text().isEmpty();
    }

    Served served() {
      return new Served(String.join("", put.revision().chunks()), put.revision().readers());
    }

    Row changedTo(Served other, long now) {
      Sink.Revision old = put.revision();
      var changed =
          new Sink.Revision(
              old.source(),
              old.id(),
              old.number(),
              old.title(),
              List.of(other.text()),
              other.readers());
      return new Row(new Sink.Put(put.key(), put.fence(), changed), now, Author.OUTSIDER);
    }
  }

  /** All that it held at one time. */
  record Image(List<Row> rows, Map<Hash, Long> fences, long mark) {}

  SimStore(String location, boolean fenced) {
    this.location = location;
    this.fenced = fenced;
  }

  Image backUp() {
    return new Image(List.copyOf(rows.values()), Map.copyOf(fences), mark);
  }

  void restore(Image image, long now) {
    rows.clear();
    image.rows().forEach(row -> put(row.changedTo(row.served(), now)));
    fences.clear();
    fences.putAll(image.fences());
    mark = image.mark();
  }

  boolean serves(String id) {
    Row row = rows.get(id);
    return row != null && !row.isEmpty();
  }

  boolean isWorking() {
    return name != null && trouble == Trouble.NONE;
  }

  void put(Row row) {
    rows.put(row.id(), row);
    bytes.put(row.put().key(), row.id());
  }

  Optional<Row> find(Hash key) {
    return Optional.ofNullable(bytes.get(key))
        .map(rows::get)
        .filter(row -> row.put().key().equals(key));
  }
}
