package dev.staygone.sources.gdrive;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.sources.drives.Drives;
import dev.staygone.sources.drives.Replies;
import dev.staygone.sources.web.LoopGuard;
import dev.staygone.sources.web.Response;
import dev.staygone.sources.web.Unexpected;
import dev.staygone.sources.web.Urls;
import dev.staygone.spi.Source;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lists files, one drive at a time, since a search of all drives at once may be incomplete. */
final class Search implements Drives {
  private static final String NOT_TRASHED = "trashed = false";

  private final Google google;
  private final Coverage coverage;

  /** Takes a page and the token of the next, if there is one, and says whether to read on. */
  private interface Pages {
    boolean accept(List<DriveFile> files, Optional<String> next);
  }

  Search(Google google, Coverage coverage) {
    this.google = google;
    this.coverage = coverage;
  }

  @Override
  public Roll roll() {
    try {
      return Roll.of(coverage.parts());
    } catch (Unexpected e) {
      return new Roll(Set.of(), Optional.of(e));
    }
  }

  @Override
  public void list(String part, @Nullable String resumeAt, Source.Listing listing)
      throws Unexpected {
    // The account's own listing also shows some files of its shared drives, which have their own.
    Set<String> elsewhere =
        part.equals(Coverage.MY_DRIVE) ? Set.copyOf(coverage.parts()) : Set.of();
    read(
        query(part, NOT_TRASHED),
        resumeAt,
        (files, next) -> {
          files.stream()
              .filter(
                  file ->
                      isWanted(file) && file.sharedDrive().filter(elsewhere::contains).isEmpty())
              .forEach(file -> listing.add(file.id(), file.version()));
          next.ifPresent(listing::checkpoint);
          return true;
        });
  }

  /** Names every file under a folder, at any depth. */
  void walk(String part, String top, Consumer<List<Source.Event>> pages) throws Unexpected {
    Set<String> seen = new HashSet<>(List.of(top));
    Deque<String> open = new ArrayDeque<>(seen);
    while (!open.isEmpty()) {
      String quoted = open.remove().replace("\\", "\\\\").replace("'", "\\'");
      read(
          query(part, "'" + quoted + "' in parents and " + NOT_TRASHED),
          null,
          (files, next) -> {
            files.stream()
                .filter(DriveFile::isFolder)
                .map(DriveFile::id)
                .filter(seen::add)
                .forEach(open::add);
            List<Source.Event> events =
                files.stream()
                    .filter(this::isWanted)
                    .map(file -> new Source.Event(file.id(), file.version()))
                    .toList();
            if (!events.isEmpty()) {
              pages.accept(events);
            }
            return true;
          });
    }
  }

  /** The first file of a part that is mirrored. */
  Optional<DriveFile> first(String part) throws Unexpected {
    List<DriveFile> found = new ArrayList<>();
    read(
        query(part, NOT_TRASHED),
        null,
        (files, next) -> !found.addAll(files.stream().filter(this::isWanted).toList()));
    return found.stream().findFirst();
  }

  private boolean isWanted(DriveFile file) {
    return coverage.mirrors(file) && file.downloadable();
  }

  private void read(String path, @Nullable String resumeAt, Pages pages) throws Unexpected {
    LoopGuard guard = new LoopGuard();
    boolean restarted = false;
    String token = resumeAt;
    while (true) {
      Response response = google.get(Google.page(path, token));
      if (token != null && !restarted && Google.rejectsPageToken(response)) {
        // Tokens last some hours. Starting again only repeats IDs.
        restarted = true;
        token = null;
        guard = new LoopGuard();
        continue;
      }
      JsonNode page = Google.json(response);
      List<DriveFile> files = files(page);
      Optional<String> next = Replies.optionalText(page, "nextPageToken");
      if (!pages.accept(files, next) || next.isEmpty()) {
        return;
      }
      token = next.get();
      guard.check(files, token);
    }
  }

  private static List<DriveFile> files(JsonNode page) throws Unexpected {
    if (page.path("incompleteSearch").asBoolean()) {
      throw new Unexpected(
          "Drive says that its search was incomplete",
          "Run it again. If this repeats, name the shared drives under 'drives' and leave my_drive out.");
    }
    List<DriveFile> files = new ArrayList<>();
    for (JsonNode file : Replies.array(page, "files")) {
      files.add(DriveFile.of(file));
    }
    return files;
  }

  private static String query(String part, String condition) {
    return "drive/v3/files?supportsAllDrives=true&includeItemsFromAllDrives=true&pageSize=1000&"
        + (part.equals(Coverage.MY_DRIVE)
            ? "corpora=user"
            : "corpora=drive&driveId=" + Urls.encode(part))
        + "&q="
        + Urls.encode(condition)
        + "&"
        + Google.fields("nextPageToken,incompleteSearch,files(" + DriveFile.FIELDS + ")");
  }
}
