package dev.staygone.sources.postgres;

import dev.staygone.spi.Feed;
import dev.staygone.spi.Problem;
import java.io.Reader;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The feed: logical replication through a slot and a publication. */
final class Replication implements Feed, AutoCloseable {
  private static final Duration PACE = Duration.ofMillis(100);

  private final Server server;
  private final Mapping mapping;
  private final Naming naming;
  private volatile @Nullable Subscription subscription;
  private volatile boolean working;

  Replication(Server server, Mapping mapping, Naming naming) {
    this.server = server;
    this.mapping = mapping;
    this.naming = naming;
  }

  static Optional<Obstacle> obstacle(Slot slot, Publication publication, Family family)
      throws SQLException {
    Optional<Obstacle> found = slot.obstacle().or(family::obstacle);
    return found.isPresent() ? found : publication.obstacle(family);
  }

  /** Whether this process's last use of the feed went well. */
  boolean isWorking() {
    return working;
  }

  @Override
  public Optional<String> start() {
    close();
    Optional<Position> first = server.with(this::start);
    working = first.isPresent();
    return first.map(Position::text);
  }

  private Optional<Position> start(Session session) throws SQLException {
    Family family = Family.of(session, Table.describe(session, mapping));
    Slot slot = Slot.of(session, naming);
    Publication publication = Publication.of(session, naming, slot);
    if (obstacle(slot, publication, family).isPresent()) {
      // Left in place, the publication could fail the table's DELETEs, and the slot fill the disk.
      publication.drop();
      if (slot.isAllowed()) {
        slot.drop();
      }
      return Optional.empty();
    }
    if (slot.state().filter(state -> !state.ofThisDatabase()).isPresent()) {
      throw Problem.failed(
          "The slot " + slot.name() + " belongs to another database or to a standby.",
          "Give the source another 'slot'.");
    }
    slot.drop();
    // First, since a slot reads the catalog as it was at each change.
    publication.ensure(family);
    String origin = origin(slot, publication, family).orElse("none");
    return Optional.of(new Position(slot.create(), origin, family.shape()));
  }

  /** It is empty where the table can no longer be streamed. */
  private Optional<String> origin(Slot slot, Publication publication, Family family)
      throws SQLException {
    return publication
        .stamp(family)
        .filter(stamp -> family.obstacle().isEmpty())
        .map(
            stamp ->
                Fingerprint.of(
                    slot.name(),
                    String.valueOf(family.table().oid()),
                    family.table().idNames().toString(),
                    stamp));
  }

  @Override
  public End read(String position, Reader reader) {
    boolean drained = false;
    try {
      Optional<Position> from = Position.parse(position);
      drained = from.isPresent() && server.with(session -> drain(session, from.get(), reader));
      return drained ? End.DRAINED : End.EXPIRED;
    } finally {
      working = drained;
      if (!drained) {
        close();
      }
    }
  }

  /** Returns false if the position is lost. */
  private boolean drain(Session session, Position from, Reader reader) throws SQLException {
    Slot slot = Slot.of(session, naming);
    Optional<Slot.State> state = slot.state().filter(it -> it.canResumeAt(from.lsn()));
    if (state.isEmpty()) {
      return false;
    }
    long end = state.get().flushed();
    Subscription current = subscription;
    if (current != null && (!state.get().active() || !current.resumeAt(from))) {
      current.close();
      current = null;
    }
    if (current == null || !current.hasRead(end)) {
      Family family = Family.of(session, Table.describe(session, mapping));
      Publication publication = Publication.of(session, naming, slot);
      if (!origin(slot, publication, family).equals(Optional.of(from.origin()))) {
        return false;
      }
      if (current == null) {
        if (slot.obstacle().isPresent()) {
          return false;
        }
        current =
            new Subscription(
                slot.whenFree(unused -> WalStream.open(server, slot, publication, from)),
                family.table(),
                from);
        subscription = current;
        // Until we held it, someone could have moved it on, and the server would skip in silence.
        if (slot.state().filter(it -> it.canResumeAt(from.lsn())).isEmpty()) {
          return false;
        }
      }
      current.drain(session, family, end, reader);
    }
    current.rest(reader);
    return true;
  }

  @Override
  public Duration pace() {
    return PACE;
  }

  @Override
  public String misses() {
    return "a row that row security hides when another table or a role changes";
  }

  @Override
  public OptionalLong retainedBytes() {
    return server
        .with(session -> Slot.of(session, naming).state())
        .filter(Slot.State::ofThisDatabase)
        .map(state -> OptionalLong.of(state.retainedBytes()))
        .orElse(OptionalLong.empty());
  }

  @Override
  public boolean drop() {
    close();
    return server.with(
        session -> {
          Slot slot = Slot.of(session, naming);
          if (slot.state().isPresent() && !slot.isAllowed()) {
            throw Problem.failed(
                "The user may not replicate, and so may not drop the slot " + slot.name() + ".",
                "Have an administrator run: " + slot.dropCommand());
          }
          boolean hadSlot = slot.drop();
          return Publication.of(session, naming, slot).drop() || hadSlot;
        });
  }

  /** Lets go of the slot. A later read takes it again. */
  @Override
  public void close() {
    Subscription current = subscription;
    subscription = null;
    working = false;
    if (current != null) {
      current.close();
    }
  }
}
