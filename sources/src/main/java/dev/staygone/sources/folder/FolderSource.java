package dev.staygone.sources.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.staygone.sources.paths.PathScope;
import dev.staygone.sources.paths.PathSetting;
import dev.staygone.sources.rows.FileErrors;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class FolderSource implements Source {
  private static final Traits TRAITS = new Traits(256, false);

  private final Path folder;
  private final Identity identity;
  private final Path dataDir;
  private final PathScope scope;
  private final FileReads reads;

  FolderSource(PathSetting place, Path dataDir, PathScope scope, FileReads reads) {
    this.folder = place.path();
    this.identity = new Identity(place.location());
    this.dataDir = dataDir;
    this.scope = scope;
    this.reads = reads;
  }

  @Override
  public void list(@Nullable String resumeAt, Listing listing) {
    FolderRoot root = root();
    if (root.isOwnData(root.path())) {
      throw FolderType.insideDataDir(folder);
    }
    try {
      Files.walkFileTree(root.path(), new FolderWalk(root, scope, reads, listing));
    } catch (IOException e) {
      throw cannotRead(e);
    }
    // The walk skips whatever vanishes, so check that the root itself is still there.
    root();
  }

  @Override
  public void fetch(List<String> ids, Answers answers) {
    for (String id : ids) {
      answers.accept(id, answer(id));
    }
  }

  @Override
  public Identity identity() {
    return identity;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  private FolderRoot root() {
    try {
      return new FolderRoot(folder, dataDir);
    } catch (IOException e) {
      throw cannotRead(e);
    }
  }

  private Problem cannotRead(IOException error) {
    return Problem.failed(
        "The folder " + folder + " cannot be read: " + FileErrors.describe(error) + ".",
        "Check the source's path, and that the folder is mounted and readable.");
  }

  private FetchAnswer answer(String id) {
    try {
      FolderRoot root = new FolderRoot(folder, dataDir);
      Optional<Path> file =
          root.resolve(id)
              .filter(path -> !root.isOwnData(path) && scope.includes(root.relative(path)));
      Optional<FetchAnswer> answer =
          file.isPresent() ? read(root, file.get(), id) : Optional.empty();
      return answer.orElseGet(() -> goneOrExcluded(root, id));
    } catch (IOException e) {
      return new FetchAnswer.Unknown(
          "the file or its folder cannot be read: " + FileErrors.describe(e));
    } catch (Problem interrupted) {
      return new FetchAnswer.Unknown("interrupted");
    }
  }

  private static FetchAnswer goneOrExcluded(FolderRoot root, String id) {
    List<Path> paths = root.possiblePaths(id);
    return !paths.isEmpty() && paths.stream().allMatch(MissingFiles::isProven)
        ? FetchAnswer.GONE
        : FetchAnswer.EXCLUDED;
  }

  /**
   * Descends one name at a time, so that no symbolic link is followed. Returns nothing if no
   * regular file has this path.
   */
  private Optional<FetchAnswer> read(FolderRoot root, Path file, String id) throws IOException {
    Path parent = root.path();
    try {
      for (int depth = parent.getNameCount(); depth < file.getNameCount() - 1; depth++) {
        Path next = parent.resolve(file.getName(depth));
        if (!Files.readAttributes(next, BasicFileAttributes.class, NOFOLLOW_LINKS).isDirectory()) {
          return Optional.empty();
        }
        parent = next;
      }
      // On a case-insensitive file system, a renamed file still opens under its old name.
      if (!Files.isSymbolicLink(file) && !file.toRealPath().toUri().equals(file.toUri())) {
        return Optional.empty();
      }
      return reads.read(file, PathScope.name(id));
    } catch (NoSuchFileException e) {
      // A missing file proves a deletion only if its folder can still be read.
      FolderRoot.checkReadable(parent);
      return Optional.empty();
    }
  }

  @Override
  public boolean isLocal() {
    return true;
  }
}
