package dev.staygone.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.ledger.EmbeddedGate;
import dev.staygone.ledger.PushedChange;
import dev.staygone.spi.Body;
import dev.staygone.spi.Ids;
import dev.staygone.spi.RecordContent;
import org.jspecify.annotations.Nullable;

/** A record as a writer saw it, to be created or replaced. It is immutable. */
public final class Write {
  private final String id;
  private final long generation;
  private final String text;
  private final boolean recreate;
  private final PushedChange.@Nullable Parent parent;

  private Write(
      String id,
      long generation,
      String text,
      boolean recreate,
      PushedChange.@Nullable Parent parent) {
    this.id = id;
    this.generation = generation;
    this.text = text;
    this.recreate = recreate;
    this.parent = parent;
  }

  /**
   * Returns a write with no parent and no recreate marker.
   *
   * @param id opaque, and compared exactly
   * @param generation the one that the writer saw when it read, not the one of the moment
   * @param text what the sinks index, and what tells a repeat from a conflict
   * @throws IllegalArgumentException if the ID is empty, longer than 4096 characters, or holds a
   *     NUL or half a surrogate pair, or if the text is over 32 MiB
   */
  public static Write of(String id, long generation, String text) {
    if (text.length() > Body.MAX_BYTES || text.getBytes(UTF_8).length > Body.MAX_BYTES) {
      throw new IllegalArgumentException("The text is over " + (Body.MAX_BYTES >> 20) + " MiB.");
    }
    return new Write(checked(id), generation, text, false, null);
  }

  /**
   * Returns this write, marked as meaning to bring a deleted record back. It takes a {@linkplain
   * SourceWriter#trustedToRecreate() trusted writer} and a generation above the deletion's.
   */
  public Write recreating() {
    return new Write(id, generation, text, true, parent);
  }

  /**
   * Returns this write with a parent in the same source. It is held if that parent is deleted, or
   * has been deleted and recreated since the writer read it.
   *
   * @param generation the parent's, when the writer read it
   */
  public Write withParent(String id, long generation) {
    return new Write(
        this.id, this.generation, text, recreate, new PushedChange.Parent(checked(id), generation));
  }

  PushedChange asPush(EmbeddedGate gate) {
    return new PushedChange.Write(
        id, generation, gate.encode(RecordContent.ofText(text)), recreate, parent);
  }

  static String checked(String id) {
    String flaw = Ids.flaw(id);
    if (flaw != null) {
      throw new IllegalArgumentException("No record can have that ID: " + flaw + ".");
    }
    return id;
  }
}
