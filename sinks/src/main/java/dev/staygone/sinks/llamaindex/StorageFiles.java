package dev.staygone.sinks.llamaindex;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JacksonException;
import dev.staygone.spi.Problem;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of a storage folder as they were at one moment, and the only way to replace them. */
final class StorageFiles {
  static final String DOCSTORE = "docstore.json";
  static final String NODES = "docstore/data";
  static final String HASHES = "docstore/metadata";
  static final String DOCUMENTS = "docstore/ref_doc_info";
  static final String EMBEDDINGS = "embedding_dict";
  static final String EMBEDDING_METADATA = "metadata_dict";

  private static final String INDEX_STORE = "index_store.json";
  private static final String VECTOR_STORE = "vector_store.json";
  // LlamaIndex loads every file whose name ends as a vector store's does.
  private static final String DRAFT = ".staygone-draft";

  private final Path folder;
  private final Map<Path, Stamp> stamps;

  private record Stamp(long size, FileTime modified, @Nullable Object inode) {
    static Stamp of(Path file) throws IOException {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      return new Stamp(attributes.size(), attributes.lastModifiedTime(), attributes.fileKey());
    }
  }

  interface Rewrite {
    void run(Reader in, Writer out) throws IOException;
  }

  private StorageFiles(Path folder, Map<Path, Stamp> stamps) {
    this.folder = folder;
    this.stamps = stamps;
  }

  static StorageFiles in(Path folder) {
    if (!Files.isRegularFile(folder.resolve(DOCSTORE))) {
      throw Problem.failed(
          "There is no %s in %s.".formatted(DOCSTORE, folder),
          "Check the sink's path. A relative path starts at the config file.");
    }
    return new StorageFiles(folder, stamps(folder));
  }

  Path docstore() {
    return folder.resolve(DOCSTORE);
  }

  /** An ingestion pipeline's folder has none. */
  Optional<Path> indexStore() {
    return Optional.of(folder.resolve(INDEX_STORE)).filter(stamps::containsKey);
  }

  List<Path> vectorStores() {
    return namedAsVectorStores().filter(file -> !isBinary(file)).toList();
  }

  /** FAISS writes its own format under the same name. */
  boolean hasBinaryVectorStore() {
    return namedAsVectorStores().anyMatch(StorageFiles::isBinary);
  }

  /** Whether a process was killed while it wrote a file's replacement. */
  boolean hasDrafts() {
    return !list(folder, name -> name.endsWith(DRAFT)).isEmpty();
  }

  void checkUnchanged() {
    if (!stamps(folder).equals(stamps)) {
      throw Problem.failed(
          "The files in %s changed while they were in use.".formatted(folder),
          "Wait until the program that writes them has finished, then run the command again.");
    }
  }

  /** Writes every new file in full, and only then moves each into place, in the order given. */
  void replace(Map<Path, Rewrite> rewrites) {
    Map<Path, Path> drafts = new LinkedHashMap<>();
    try {
      try {
        for (Path abandoned : list(folder, name -> name.endsWith(DRAFT))) {
          Files.deleteIfExists(abandoned);
        }
        for (Map.Entry<Path, Rewrite> rewrite : rewrites.entrySet()) {
          Path target = rewrite.getKey().toRealPath();
          Path draft = Files.createTempFile(requireNonNull(target.getParent()), ".", DRAFT);
          drafts.put(rewrite.getKey(), draft);
          write(target, draft, rewrite.getValue());
        }
        for (Map.Entry<Path, Path> draft : drafts.entrySet()) {
          move(draft.getValue(), draft.getKey());
        }
      } finally {
        for (Path draft : drafts.values()) {
          Files.deleteIfExists(draft);
        }
      }
    } catch (IOException e) {
      checkUnchanged();
      throw Problem.failed(
          "The files in %s could not be rewritten.".formatted(folder),
          "Check the disk's free space, and run the command as the files' owner.",
          safeCause(e));
    }
  }

  private static void write(Path target, Path draft, Rewrite rewrite) throws IOException {
    try (Reader in = Files.newBufferedReader(target);
        FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE);
        Writer out = new BufferedWriter(Channels.newWriter(channel, UTF_8))) {
      rewrite.run(in, out);
      out.flush();
      channel.force(true);
    }
    // The owner's pipeline must still be able to write the file.
    PosixFileAttributeView view = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
    if (view != null) {
      PosixFileAttributes wanted = Files.readAttributes(target, PosixFileAttributes.class);
      PosixFileAttributes actual = view.readAttributes();
      if (!actual.group().equals(wanted.group())) {
        view.setGroup(wanted.group());
      }
      view.setPermissions(wanted.permissions());
      if (!actual.owner().equals(wanted.owner())) {
        view.setOwner(wanted.owner());
      }
    }
  }

  private void move(Path draft, Path file) throws IOException {
    Stamp written = Stamp.of(draft);
    checkUnchanged();
    Files.move(draft, file.toRealPath(), StandardCopyOption.ATOMIC_MOVE);
    stamps.put(file, written);
    // So that a power cut keeps the order of the moves. Windows cannot open a folder.
    if (draft.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      try (FileChannel parent = FileChannel.open(requireNonNull(draft.getParent()))) {
        parent.force(true);
      }
    }
  }

  static Problem unreadable(Path file, IOException cause) {
    return cause instanceof JacksonException
        ? Problem.failed(
            file + " is cut short, or is not one of LlamaIndex's stores.",
            "If a program is writing it, wait and run the command again.")
        : Problem.failed(
            file + " cannot be read.", "Check that it is UTF-8, and its permissions.", cause);
  }

  /** A parser's message quotes the file. */
  private static @Nullable IOException safeCause(IOException cause) {
    return cause instanceof JacksonException ? null : cause;
  }

  private Stream<Path> namedAsVectorStores() {
    return stamps.keySet().stream().filter(file -> file.toString().endsWith(VECTOR_STORE));
  }

  private static boolean isBinary(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      int first = in.read();
      return first != '{' && first >= 0 && !Character.isWhitespace(first);
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private static Map<Path, Stamp> stamps(Path folder) {
    Map<Path, Stamp> stamps = new TreeMap<>();
    for (Path file :
        list(
            folder,
            name ->
                name.equals(DOCSTORE) || name.equals(INDEX_STORE) || name.endsWith(VECTOR_STORE))) {
      try {
        stamps.put(file, Stamp.of(file));
      } catch (IOException e) {
        throw unreadable(file, e);
      }
    }
    return stamps;
  }

  private static List<Path> list(Path folder, Predicate<String> names) {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> names.test(String.valueOf(file.getFileName()))).toList();
    } catch (IOException e) {
      throw unreadable(folder, e);
    }
  }
}
