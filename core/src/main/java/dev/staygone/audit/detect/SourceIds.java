package dev.staygone.audit.detect;

import dev.staygone.audit.text.RecordText;
import dev.staygone.processing.ContentProcessor;
import dev.staygone.spi.Body;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Problem;
import dev.staygone.spi.RecordContent;
import dev.staygone.spi.Source;
import dev.staygone.storage.LocalFiles;
import dev.staygone.work.Progress;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A source's IDs, as hashes in a temporary file, so that it is listed only once. */
public final class SourceIds implements AutoCloseable {
  private static final Pattern ROOT =
      Pattern.compile("[A-Za-z][\\w+.-]+://[^/]*/?|(?:[A-Za-z][\\w+.-]*:)?/|\\.\\./");
  private static final int MOST_ROOTS = 1000;

  private final Source source;
  private final ContentProcessor parser;
  private final Path file;
  private final Set<String> roots = new HashSet<>();
  private long count;
  private @Nullable String example;

  private SourceIds(Source source, ContentProcessor parser, Path file) {
    this.source = source;
    this.parser = parser;
    this.file = file;
  }

  public static SourceIds list(
      Source source, ContentProcessor parser, Path file, Progress progress) {
    SourceIds ids = new SourceIds(source, parser, file);
    try (DataOutputStream out =
            new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)));
        Progress.Task task = progress.start("listing the source", -1)) {
      Source.Listing listing = ids.new Receiver(out, task);
      source
          .partitions()
          .ifPresentOrElse(
              parts -> parts.names().forEach(part -> parts.list(part, null, listing)),
              () -> source.list(null, listing));
    } catch (IOException e) {
      throw LocalFiles.failure(file, e);
    }
    return ids;
  }

  /** What an absolute path or a URL begins with, such as a drive or a site. */
  static Optional<String> rootOf(String id) {
    Matcher root = ROOT.matcher(id);
    return root.lookingAt() ? Optional.of(root.group()) : Optional.empty();
  }

  long count() {
    return count;
  }

  Optional<String> example() {
    return Optional.ofNullable(example);
  }

  boolean hasRoot(String root) {
    return roots.size() == MOST_ROOTS || roots.contains(root);
  }

  /** Tests, for these texts only, whether each is an ID. */
  Predicate<String> idsAmong(Stream<String> texts) {
    return among(texts, true);
  }

  /** Tests, for these texts only, whether each is the name of a file in a subfolder. */
  Predicate<String> nestedNamesAmong(Stream<String> texts) {
    return among(texts, false);
  }

  private Predicate<String> among(Stream<String> texts, boolean wholeIds) {
    long[] wanted = texts.mapToLong(SourceIds::hash).sorted().toArray();
    BitSet found = new BitSet();
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      for (long read = 0; read < count; read++) {
        long id = in.readLong();
        long name = in.readLong();
        int at = Arrays.binarySearch(wanted, wholeIds ? id : name);
        if (at >= 0 && (wholeIds || name != id)) {
          found.set(at);
        }
      }
    } catch (IOException e) {
      throw LocalFiles.failure(file, e);
    }
    return text -> {
      int at = Arrays.binarySearch(wanted, hash(text));
      return at >= 0 && found.get(at);
    };
  }

  /** Compares one chunk with each of these records. */
  List<RecordText.Match> compare(Map<String, String> chunkById) {
    List<RecordText.Match> matches = new ArrayList<>();
    List<String> ids = List.copyOf(chunkById.keySet());
    int batch = source.traits().batchSize();
    for (int from = 0; from < ids.size(); from += batch) {
      source.fetch(
          ids.subList(from, Math.min(ids.size(), from + batch)),
          (id, answer) -> {
            String chunk = chunkById.get(id);
            if (chunk != null
                && answer instanceof FetchAnswer.Present present
                && !present.content().equals(RecordContent.EMPTY)) {
              Body body =
                  present.content().body() instanceof Body.Text text
                      ? new Body.Text(present.content().title() + "\n" + text.text())
                      : present.content().body();
              matches.add(RecordText.of(body, parser).match(chunk));
            }
          });
    }
    return matches;
  }

  static long hash(String text) {
    long hash = text.length();
    for (int at = 0; at < text.length(); at++) {
      hash = (hash ^ text.charAt(at)) * 0x9E3779B97F4A7C15L;
      hash ^= hash >>> 29;
    }
    return hash;
  }

  @Override
  public void close() {
    LocalFiles.remove(file);
  }

  private final class Receiver implements Source.Listing {
    private final DataOutputStream out;
    private final Progress.Task task;

    Receiver(DataOutputStream out, Progress.Task task) {
      this.out = out;
      this.task = task;
    }

    @Override
    public void add(String id, @Nullable String version) {
      try {
        out.writeLong(hash(id));
        out.writeLong(hash(id.substring(id.lastIndexOf('/') + 1)));
      } catch (IOException e) {
        throw LocalFiles.failure(file, e);
      }
      count++;
      example = example == null ? id : example;
      if (roots.size() < MOST_ROOTS) {
        rootOf(id).ifPresent(roots::add);
      }
      task.advance(1);
    }

    @Override
    public void checkpoint(String resumeAt) {}

    @Override
    public void asOf(Instant time) {}

    /** The audit that follows lists the source again, and reports this. */
    @Override
    public void unreadable(String idPrefix, Problem why) {}
  }
}
