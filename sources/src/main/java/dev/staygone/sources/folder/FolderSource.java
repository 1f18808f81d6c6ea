package dev.staygone.sources.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.staygone.sources.paths.LocalPath;
import dev.staygone.sources.paths.Scope;
import dev.staygone.sources.rows.FileErrors;
import dev.staygone.spi.Answer;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

final class FolderSource implements Source {
  private static final Traits TRAITS = new Traits(256, false);

  private final Path folder;
  private final Identity identity;
  private final Path dataDir;
  private final Scope scope;
  private final Documents documents;

  FolderSource(LocalPath place, Path dataDir, Scope scope, Documents documents) {
    this.folder = place.path();
    this.identity = new Identity(place.location());
    this.dataDir = dataDir;
    this.scope = scope;
    this.documents = documents;
  }

  @Override
  public void list(@Nullable String resumeAt, Listing listing) {
    Root root = root();
    if (root.isOwnData(root.path())) {
      throw FolderType.insideDataDir(folder);
    }
    try {
      Files.walkFileTree(root.path(), new Walk(root, scope, documents, listing));
    } catch (IOException e) {
      throw cannotRead(e);
    }
    // The walk passes over what vanishes, which must not be the root itself.
    root();
  }

  @Override
  public void fetch(List<String> ids, BiConsumer<String, Answer> answers) {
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

  private Root root() {
    try {
      return new Root(folder, dataDir);
    } catch (IOException e) {
      throw cannotRead(e);
    }
  }

  private Problem cannotRead(IOException error) {
    return Problem.failed(
        "The folder " + folder + " cannot be read: " + FileErrors.describe(error) + ".",
        "Check the source's path, and that the folder is mounted and readable.");
  }

  private Answer answer(String id) {
    try {
      Root root = new Root(folder, dataDir);
      Optional<Path> file =
          root.resolve(id)
              .filter(path -> !root.isOwnData(path) && scope.reaches(root.relative(path)));
      Optional<Answer> answer = file.isPresent() ? read(root, file.get(), id) : Optional.empty();
      return answer.orElseGet(() -> whyNotMirrored(root, id));
    } catch (IOException e) {
      return new Answer.Unknown("the file or its folder cannot be read: " + FileErrors.describe(e));
    } catch (Problem interrupted) {
      return new Answer.Unknown("interrupted");
    }
  }

  private static Answer whyNotMirrored(Root root, String id) {
    List<Path> readings = root.readings(id);
    return !readings.isEmpty() && readings.stream().allMatch(Absence::isProven)
        ? Answer.GONE
        : Answer.EXCLUDED;
  }

  /**
   * Goes down one name at a time, so that a link on the way is seen and not followed. It is empty
   * where no regular file has that path.
   */
  private Optional<Answer> read(Root root, Path file, String id) throws IOException {
    Path parent = root.path();
    try {
      for (int depth = parent.getNameCount(); depth < file.getNameCount() - 1; depth++) {
        Path next = parent.resolve(file.getName(depth));
        if (!Files.readAttributes(next, BasicFileAttributes.class, NOFOLLOW_LINKS).isDirectory()) {
          return Optional.empty();
        }
        parent = next;
      }
      // Where names ignore case, a renamed file still opens under its old spelling.
      if (!Files.isSymbolicLink(file) && !file.toRealPath().toUri().equals(file.toUri())) {
        return Optional.empty();
      }
      return documents.read(file, Scope.name(id));
    } catch (NoSuchFileException e) {
      // Absence is evidence only in a folder that can still be read.
      Root.checkReadable(parent);
      return Optional.empty();
    }
  }

  @Override
  public boolean isLocal() {
    return true;
  }
}
