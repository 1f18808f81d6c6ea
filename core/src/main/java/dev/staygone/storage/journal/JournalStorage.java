package dev.staygone.storage.journal;

import dev.staygone.kit.PostgresUrl;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Where journals are kept, apart from the ledger. */
public interface JournalStorage extends AutoCloseable {
  static JournalStorage inFolder(Path folder) {
    return new JournalFolder(folder);
  }

  /** For machines that share no disk. One that is silent for the lease's length loses its turn. */
  static JournalStorage inPostgres(String url, Duration lease) {
    return new JournalTable(PostgresUrl.parse(url), lease);
  }

  List<String> names();

  /** Runs work on one journal, with every other thread and process kept out of it. */
  <T> T with(String name, Function<Lines, T> work);

  /**
   * Reads one journal beside its writers, so a line may be torn. It is empty where there is none.
   */
  <T> Optional<T> peek(String name, Function<Lines, T> work);

  /** How long what {@link #peek} saw may stand in for another look. */
  default Duration peekEvery() {
    return Duration.ZERO;
  }

  @Override
  default void close() {}

  /** A journal's lines, numbered from 0. Each has {@link JournalLine#WIDTH} characters. */
  interface Lines {
    long count();

    /** It is shorter where the line is missing or torn. */
    String read(long line);

    void write(long first, List<String> lines);

    /** What was written is durable by the time that {@link #with} returns. */
    void makeDurable();

    /** How to name it to a person. */
    String place();
  }
}
