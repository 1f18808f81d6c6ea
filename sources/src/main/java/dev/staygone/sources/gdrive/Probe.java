package dev.staygone.sources.gdrive;

import dev.staygone.sources.drives.Bodies;
import dev.staygone.sources.drives.Catalogue;
import dev.staygone.sources.drives.Replies;
import dev.staygone.sources.web.Response;
import dev.staygone.sources.web.Unexpected;
import dev.staygone.sources.web.Urls;
import dev.staygone.spi.Answer;
import dev.staygone.spi.Content;
import dev.staygone.spi.Readers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Asks Drive about files by their IDs. */
record Probe(Google google, Coverage coverage, Permissions permissions) implements Catalogue {
  private static final Content TOO_LARGE_TO_EXPORT =
      new Content.Unusable("Drive exports at most 10 MB of a document.");

  @Override
  public int batchSize() {
    return Multipart.SIZE;
  }

  @Override
  public Map<String, Sighting> look(List<String> ids, BooleanSupplier giveUp) throws Unexpected {
    Map<String, Sighting> sightings = new HashMap<>();
    List<String> unseen = new ArrayList<>();
    google
        .batches()
        .get(ids, id -> Google.file(id, "", Google.fields(DriveFile.FIELDS)), giveUp)
        .forEach(
            (id, response) -> {
              if (isOutOfSight(response)) {
                unseen.add(id);
                sightings.put(
                    id, new Settled(response.status() == 404 ? Answer.GONE : Answer.DENIED));
              } else {
                sightings.put(id, sighting(id, response));
              }
            });
    if (!unseen.isEmpty()) {
      try {
        coverage.proveVisible(giveUp);
      } catch (Unexpected e) {
        unseen.forEach(id -> sightings.put(id, Settled.unknown(e)));
      }
    }
    return sightings;
  }

  @Override
  public Map<String, Readers> readers(List<String> files, BooleanSupplier giveUp)
      throws Unexpected {
    Map<String, Readers> readers = new HashMap<>();
    google
        .batches()
        .get(files, Permissions::path, giveUp)
        .forEach(
            (file, first) ->
                Replies.attempt(() -> permissions.read(file, first, giveUp))
                    .ifPresent(found -> readers.put(file, found)));
    return readers;
  }

  @Override
  public Map<String, Optional<String>> parents(List<String> folders, BooleanSupplier giveUp)
      throws Unexpected {
    Map<String, Optional<String>> parents = new HashMap<>();
    google
        .batches()
        .get(folders, id -> Google.file(id, "", Google.fields("id,parents")), giveUp)
        .forEach(
            (folder, response) -> {
              if (isOutOfSight(response)) {
                // A file can be shared without its folder.
                parents.put(folder, Optional.empty());
              } else {
                Replies.attempt(() -> Google.json(response))
                    .filter(found -> found.has("id"))
                    .ifPresent(found -> parents.put(folder, DriveFile.parentOf(found)));
              }
            });
    return parents;
  }

  private static boolean isOutOfSight(Response response) {
    return Google.says(response, 404, "notFound")
        || Google.says(response, 403, "insufficientFilePermissions");
  }

  private Sighting sighting(String id, Response response) {
    DriveFile file;
    try {
      file = DriveFile.of(Google.json(response));
    } catch (Unexpected e) {
      return Settled.unknown(e);
    }
    if (!file.id().equals(id)) {
      return new Settled(new Answer.Unknown("an answer about another file"));
    }
    if (!coverage.mirrors(file)) {
      return new Settled(file.trashed() ? Answer.TRASHED : Answer.EXCLUDED);
    }
    return file.downloadable()
        ? new File(
            file.name(),
            file.link(),
            file.version(),
            file.sharedDrive().orElse(Coverage.MY_DRIVE),
            file.parent(),
            giveUp -> download(file, giveUp))
        : new Settled(Answer.DENIED);
  }

  private Optional<Content> download(DriveFile file, BooleanSupplier giveUp) throws Unexpected {
    Optional<Long> size = file.size().filter(bytes -> file.isUpload());
    if (size.orElse(0L) > Content.MAX_BYTES) {
      return Optional.of(Bodies.TOO_LARGE);
    }
    Response response =
        google.get(
            file.export()
                .map(
                    type ->
                        "drive/v3/files/"
                            + Urls.encode(file.id())
                            + "/export?mimeType="
                            + Urls.encode(type))
                .orElse(Google.file(file.id(), "", "alt=media")),
            giveUp);
    if (Google.says(response, 403, "cannotDownloadFile", "cannotExportFile")) {
      return Optional.empty();
    }
    if (Google.says(response, 403, "exportSizeLimitExceeded")) {
      return Optional.of(TOO_LARGE_TO_EXPORT);
    }
    if (Google.says(response, 403, "cannotDownloadAbusiveFile")) {
      return Optional.of(Bodies.MALWARE);
    }
    if (response.status() != 200) {
      throw Google.refusal(response);
    }
    if (size.isPresent() && !size.equals(response.bytes().map(bytes -> (long) bytes.length))) {
      throw Replies.malformed("a download of another size than the file's");
    }
    return Optional.of(Bodies.of(file.typedName(), response));
  }
}
