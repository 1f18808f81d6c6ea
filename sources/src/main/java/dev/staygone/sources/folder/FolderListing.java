package dev.staygone.sources.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.staygone.sources.paths.FileChoice;
import dev.staygone.sources.paths.PathScope;
import dev.staygone.sources.rows.FileStamp;
import dev.staygone.spi.Problem;
import dev.staygone.spi.SkipReason;
import dev.staygone.spi.Source;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;

/** Lists the files under their own names, and then those that only a link leads to. */
final class FolderListing implements FolderWalk.Visitor {
  private final FolderRoot root;
  private final PathScope scope;
  private final FileReads reads;
  private final Source.Listing listing;
  private final FolderLinks links;

  FolderListing(FolderRoot root, PathScope scope, FileReads reads, Source.Listing listing) {
    this.root = root;
    this.scope = scope;
    this.reads = reads;
    this.listing = listing;
    this.links = new FolderLinks(root, scope);
  }

  /** Returns the links that it found. */
  FolderLinks list() throws IOException {
    FolderWalk.from(new FolderWalk.Entry(root.path(), root.path()), root, scope, this);
    for (FolderWalk.Entry linked : links.follow(listing::skip)) {
      FolderWalk.from(linked, root, scope, this);
    }
    return links;
  }

  @Override
  public void file(FolderWalk.Entry file) throws IOException {
    FileChoice choice =
        file.name().equals(file.real())
            ? scope.chooseInFolder(root.relative(file.name()), root.isOwnFile(file.real()))
            : chooseLinked(file);
    choice.report(
        listing,
        root.id(file.name()),
        choice.fetchable() ? reads.version(FileStamp.of(file.real(), NOFOLLOW_LINKS)) : null);
  }

  /**
   * A new link, or a new {@code include}, must not bring an erased file back under another name.
   */
  private FileChoice chooseLinked(FolderWalk.Entry file) {
    Optional<SkipReason> skip = links.skipsFile(file);
    if (skip.isPresent()) {
      return FileChoice.skipped(skip.get());
    }
    boolean erased =
        Stream.concat(Stream.of(file.real()), links.namesOf(file.real()))
            .filter(name -> !name.equals(file.name()))
            .anyMatch(name -> listing.isErased(root.id(name)));
    return erased ? new FileChoice(SkipReason.DUPLICATE_LINK, true) : FileChoice.TAKEN;
  }

  @Override
  public void link(FolderWalk.Entry link) {
    links.add(link);
  }

  @Override
  public void skipped(String id, SkipReason reason) {
    listing.skip(id, reason);
  }

  @Override
  public void unreadable(String idPrefix, Problem why) {
    listing.unreadable(idPrefix, why);
  }
}
