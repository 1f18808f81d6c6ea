package dev.staygone.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Problem;
import dev.staygone.spi.internal.EnumNames;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A registry entry for a file that holds an earlier state of the ledger.
 *
 * @param revision rises with each change, so that the newer entry wins when the ledger and the
 *     journal differ
 * @param mark identifies the file's content, since another file may take its path: see {@link
 *     LedgerFileReader}
 * @param journaled for each source, by its first name, the last journal number that the file is
 *     known to include
 */
public record Backup(
    String id,
    long revision,
    Kind kind,
    State state,
    Path path,
    String mark,
    Instant writtenAt,
    Map<String, Long> journaled) {
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** How the file came to exist. */
  public enum Kind {
    BACKUP,
    /** A former ledger. An application may still keep its own tables in it. */
    OLD_LEDGER
  }

  /** Whether erasures still track the file. */
  public enum State {
    KEPT,
    /** An operator declared it destroyed. */
    RETIRED,
    /** The write was interrupted, so the file never reached its path. */
    DISCARDED
  }

  /** The seed makes the ID unique among backups that were written in the same second. */
  static Backup first(
      String seed,
      Kind kind,
      Path path,
      String mark,
      Instant writtenAt,
      Map<String, Long> journaled) {
    UUID unique = UUID.nameUUIDFromBytes(seed.getBytes(UTF_8));
    return new Backup(
        STAMP.format(writtenAt) + "-" + unique.toString().substring(0, 8),
        1,
        kind,
        State.KEPT,
        path,
        mark,
        writtenAt,
        journaled);
  }

  Backup in(State next) {
    return new Backup(id, revision + 1, kind, next, path, mark, writtenAt, journaled);
  }

  Backup at(Path place) {
    return new Backup(id, revision + 1, kind, State.KEPT, place, mark, writtenAt, journaled);
  }

  /**
   * Whether the backup was written after these erasures, and so never had their records.
   *
   * @param erasures the latest erasure's journal number in each source, from {@link
   *     BackupRegistry#erasureNumbers}
   */
  boolean isAfter(Map<String, Long> erasures) {
    return erasures.entrySet().stream()
        .allMatch(one -> one.getValue() <= journaled.getOrDefault(one.getKey(), 0L));
  }

  /**
   * Its name in receipts and the decision log, which cannot use the path: that could name a person.
   */
  String copyName() {
    return (kind == Kind.BACKUP ? "backup " : "old ledger ") + id;
  }

  /** Encodes the entry as comma-separated, URL-encoded fields. */
  String encode() {
    List<Object> words =
        new ArrayList<>(
            List.of(
                id,
                revision,
                EnumNames.of(kind),
                EnumNames.of(state),
                path,
                mark,
                writtenAt.toEpochMilli()));
    new TreeMap<>(journaled).forEach((source, number) -> words.addAll(List.of(source, number)));
    return words.stream()
        .map(word -> URLEncoder.encode(word.toString(), UTF_8))
        .collect(Collectors.joining(","));
  }

  static Backup decode(String text) {
    List<String> words =
        Stream.of(text.split(",", -1)).map(word -> URLDecoder.decode(word, UTF_8)).toList();
    Map<String, Long> journaled = new TreeMap<>();
    for (int at = 7; at < words.size(); at += 2) {
      journaled.put(words.get(at), Long.parseLong(words.get(at + 1)));
    }
    return new Backup(
        words.get(0),
        Long.parseLong(words.get(1)),
        EnumNames.parse(Kind.class, words.get(2)).orElseThrow(),
        EnumNames.parse(State.class, words.get(3)).orElseThrow(),
        pathOf(words.get(4)),
        words.get(5),
        Instant.ofEpochMilli(Long.parseLong(words.get(6))),
        journaled);
  }

  private static Path pathOf(String text) {
    try {
      return Path.of(text);
    } catch (InvalidPathException e) {
      throw Problem.failed(
          "A backup's path cannot be written in this process's character set.",
          "Run it with a UTF-8 locale, as in LC_ALL=C.UTF-8.",
          e);
    }
  }
}
