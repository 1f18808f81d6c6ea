package dev.staygone.testkit.drives;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Drives of folders and files, with their change logs. A change to a folder is logged for the
 * folder alone, and moves the version of nothing in it.
 */
public final class Tree {
  private final Map<String, Item> items = new TreeMap<>();
  private final Map<List<String>, Change> log = new LinkedHashMap<>();
  private long sequence;
  private int epoch;
  private boolean quiet;

  /** A file, a folder or a drive's root. A root has its drive's ID. */
  static final class Item {
    final String id;
    final Set<String> grants = new TreeSet<>();
    String name;
    @Nullable Item parent;
    @Nullable String text;
    String type = "text/plain";
    int version;
    boolean trashed;
    boolean deleted;
    boolean hidden;

    Item(String id) {
      this.id = id;
      this.name = id;
    }

    boolean isFolder() {
      return text == null;
    }

    /** Itself and all above it. */
    List<Item> line() {
      return Stream.iterate(this, Objects::nonNull, item -> item.parent).toList();
    }

    String drive() {
      List<Item> line = line();
      return line.get(line.size() - 1).id;
    }

    boolean isTrashed() {
      return line().stream().anyMatch(item -> item.trashed);
    }

    boolean isDeleted() {
      return line().stream().anyMatch(item -> item.deleted);
    }

    boolean isHidden() {
      return line().stream().anyMatch(item -> item.hidden);
    }

    List<String> readers() {
      return line().stream().flatMap(item -> item.grants.stream()).distinct().toList();
    }
  }

  /** An entry of a drive's log, which replaces any earlier one for its item. */
  record Change(long sequence, String drive, Item item, boolean onlySharing) {}

  public synchronized void drive(String id) {
    items.put(id, new Item(id));
  }

  public synchronized void folder(String id, String parent) {
    items.put(id, new Item(id));
    edit(id, item -> item.parent = existing(parent));
  }

  /** Creates, edits or restores the file {@code ID.txt}. */
  public synchronized void put(String id, String parent, String text) {
    items.computeIfAbsent(id, Item::new);
    edit(
        id,
        item -> {
          item.name = item.parent == null ? id + ".txt" : item.name;
          item.parent = existing(parent);
          item.text = text;
          item.trashed = false;
          item.deleted = false;
        });
  }

  public void rename(String id, String name, String mimeType) {
    edit(
        id,
        item -> {
          item.name = name;
          item.type = mimeType;
        });
  }

  public synchronized void move(String id, String parent) {
    note(existing(id), false);
    edit(id, item -> item.parent = existing(parent));
  }

  public void trash(String id, boolean trashed) {
    edit(id, item -> item.trashed = trashed);
  }

  public void delete(String id) {
    edit(id, item -> item.deleted = true);
  }

  /** Takes an item or a whole drive from the account that reads, or gives it back. */
  public synchronized void hide(String id, boolean hidden) {
    existing(id).hidden = hidden;
    note(existing(id), false);
  }

  /** Sets an item's own grants, each {@code user:NAME} or {@code group:NAME}. */
  public synchronized void share(String id, String... principals) {
    Item item = existing(id);
    item.grants.clear();
    item.grants.addAll(List.of(principals));
    note(item, true);
  }

  /** Makes changes that no log hears of. */
  public synchronized void quietly(Runnable changes) {
    quiet = true;
    changes.run();
    quiet = false;
  }

  /** Makes every token given out so far unknown. */
  public synchronized void expireTokens() {
    epoch++;
  }

  String token(Object place) {
    return epoch + "." + place;
  }

  /** What a token holds, unless it has expired. */
  Optional<String> place(String token) {
    return token.startsWith(token(""))
        ? Optional.of(token.substring(token("").length()))
        : Optional.empty();
  }

  long sequence() {
    return sequence;
  }

  Optional<Item> find(String id) {
    return Optional.ofNullable(items.get(id));
  }

  /** In the order of their IDs. */
  List<Item> items() {
    return List.copyOf(items.values());
  }

  List<Change> changes(String drive, long after) {
    return log.values().stream()
        .filter(change -> change.drive().equals(drive) && change.sequence() > after)
        .toList();
  }

  private synchronized void edit(String id, Consumer<Item> edit) {
    Item item = existing(id);
    edit.accept(item);
    item.version++;
    note(item, false);
  }

  private void note(Item item, boolean onlySharing) {
    if (!quiet) {
      List<String> key = List.of(item.drive(), item.id);
      // A change of sharing is kept apart, since not every reader of the log is told of it.
      key = onlySharing ? List.of(item.drive(), item.id, "sharing") : key;
      log.remove(key);
      log.put(key, new Change(++sequence, item.drive(), item, onlySharing));
    }
  }

  private Item existing(String id) {
    return find(id).orElseThrow(() -> new NoSuchElementException(id));
  }
}
