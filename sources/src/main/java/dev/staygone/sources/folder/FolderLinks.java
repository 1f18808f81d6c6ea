package dev.staygone.sources.folder;

import dev.staygone.sources.paths.PathScope;
import dev.staygone.spi.SkipReason;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * The links that lead to something inside the folder. A file gets one name at most, its own if that
 * is mirrored, so that deleting or erasing its record leaves no twin behind.
 */
final class FolderLinks {
  private final FolderRoot root;
  private final PathScope scope;

  /** The names of the links to each real path. */
  private final Map<Path, List<Path>> names = new HashMap<>();

  /** The links still to be followed. Their order decides the name of a link in a linked folder. */
  private final Queue<FolderWalk.Entry> open =
      new PriorityQueue<>(Comparator.comparing(FolderWalk.Entry::name));

  private final Set<Path> seen = new HashSet<>();

  FolderLinks(FolderRoot root, PathScope scope) {
    this.root = root;
    this.scope = scope;
  }

  /** Walks the whole folder for its links alone. */
  static FolderLinks survey(FolderRoot root, PathScope scope) throws IOException {
    FolderLinks links = new FolderLinks(root, scope);
    links.collectFrom(new FolderWalk.Entry(root.path(), root.path()));
    links.follow((id, reason) -> {});
    return links;
  }

  /** False once the source's own path, which may be a link, leads to another folder. */
  boolean isOf(FolderRoot current) {
    return root.path().equals(current.path());
  }

  /** Each link is taken once, however many names lead to it, so that links cannot loop. */
  void add(FolderWalk.Entry link) {
    if (seen.add(link.real())) {
      open.add(link);
    }
  }

  /** Follows the links that were added and those beyond them, and returns each with its target. */
  List<FolderWalk.Entry> follow(BiConsumer<String, SkipReason> skipped) throws IOException {
    List<FolderWalk.Entry> followed = new ArrayList<>();
    for (FolderWalk.Entry link = open.poll(); link != null; link = open.poll()) {
      Path target;
      try {
        target = link.real().toRealPath();
      } catch (IOException e) {
        skipped.accept(root.id(link.name()), SkipReason.BROKEN_LINK);
        continue;
      }
      Optional<SkipReason> skip = skips(link, target);
      if (skip.isPresent()) {
        skipped.accept(root.id(link.name()), skip.get());
      } else {
        FolderWalk.Entry linked = new FolderWalk.Entry(link.name(), target);
        names.computeIfAbsent(target, any -> new ArrayList<>()).add(link.name());
        followed.add(linked);
        collectFrom(linked);
      }
    }
    return followed;
  }

  /** Why a file is not mirrored under this name, which leads through a link. */
  Optional<SkipReason> skipsFile(FolderWalk.Entry file) {
    return Optional.ofNullable(scope.choose(root.relative(file.name())).skip())
        .or(() -> bars(root, scope, file.real()))
        .or(() -> isNameOf(file) ? Optional.empty() : Optional.of(SkipReason.DUPLICATE_LINK));
  }

  /** Why no link gives this file a name. */
  static Optional<SkipReason> bars(FolderRoot root, PathScope scope, Path real) {
    if (!real.startsWith(root.path()) || real.equals(root.path())) {
      return Optional.of(SkipReason.OUTSIDE_LINK);
    }
    if (root.isOwnData(real) || root.isOwnFile(real)) {
      return Optional.of(SkipReason.OWN_FILE);
    }
    String path = root.relative(real);
    return scope.choose(path).fetchable()
        ? Optional.of(SkipReason.DUPLICATE_LINK)
        : scope.bars(path);
  }

  /** Every name that the links give a file. */
  Stream<Path> namesOf(Path real) {
    return Stream.iterate(real, Objects::nonNull, Path::getParent)
        .flatMap(
            above ->
                names.getOrDefault(above, List.of()).stream()
                    .map(link -> link.resolve(above.relativize(real))));
  }

  /** Of a file's names that are in scope, the one nearest the top counts, then the first. */
  private boolean isNameOf(FolderWalk.Entry file) {
    return namesOf(file.real())
        .filter(name -> scope.choose(root.relative(name)).skip() == null)
        .min(Comparator.comparingInt(Path::getNameCount).thenComparing(Comparator.naturalOrder()))
        .equals(Optional.of(file.name()));
  }

  private Optional<SkipReason> skips(FolderWalk.Entry link, Path target) {
    if (!target.startsWith(root.path())) {
      return Optional.of(SkipReason.OUTSIDE_LINK);
    }
    return link.real().startsWith(target)
        ? Optional.of(SkipReason.DUPLICATE_LINK)
        : scope.bars(root.relative(link.real()));
  }

  private void collectFrom(FolderWalk.Entry start) throws IOException {
    FolderWalk.from(
        start,
        root,
        scope,
        new FolderWalk.Visitor() {
          @Override
          public void link(FolderWalk.Entry link) {
            add(link);
          }
        });
  }
}
