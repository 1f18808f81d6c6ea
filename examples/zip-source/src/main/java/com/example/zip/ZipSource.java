package com.example.zip;

import dev.staygone.spi.Body;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import dev.staygone.spi.Source;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Mirrors the files in a ZIP archive, such as a wiki's export. A file's path is its ID. */
record ZipSource(Path archive) implements Source {
  @Override
  public Identity identity() {
    return new Identity(archive.toString());
  }

  @Override
  public void list(String resumeAt, Listing listing) {
    try {
      // An old export proves nothing about today, so the engine needs to know its age.
      listing.asOf(exportedAt());
      try (ZipFile zip = new ZipFile(archive.toFile())) {
        zip.stream()
            .filter(entry -> !entry.isDirectory())
            .forEach(entry -> listing.add(entry.getName(), version(entry)));
      }
    } catch (IOException e) {
      // Returning here would claim that the archive is empty.
      throw Problem.failed(
          "The archive " + archive + " cannot be read.", "Check that it is a whole ZIP file.", e);
    }
  }

  @Override
  public void fetch(List<String> ids, Answers answers) {
    int answered = 0;
    try {
      answers.asOf(exportedAt());
      try (ZipFile zip = new ZipFile(archive.toFile())) {
        for (; answered < ids.size(); answered++) {
          answers.accept(ids.get(answered), read(zip, ids.get(answered)));
        }
      }
    } catch (IOException e) {
      // A missing archive is no evidence that its files were deleted.
      FetchAnswer unknown = new FetchAnswer.Unknown("the archive cannot be read");
      ids.subList(answered, ids.size()).forEach(id -> answers.accept(id, unknown));
    }
  }

  private static FetchAnswer read(ZipFile zip, String id) {
    ZipEntry entry = zip.getEntry(id);
    if (entry == null || entry.isDirectory()) {
      return FetchAnswer.GONE;
    }
    try (InputStream in = zip.getInputStream(entry)) {
      byte[] bytes = in.readNBytes(Body.MAX_BYTES + 1);
      Body body =
          bytes.length > Body.MAX_BYTES
              ? new Body.Unusable("the file is too large")
              : new Body.Document(id, bytes);
      return new FetchAnswer.Present(
          new RecordContent("", body, Map.of()), Readers.EVERYONE, version(entry));
    } catch (IOException e) {
      return new FetchAnswer.Unknown("the file is damaged");
    }
  }

  private Instant exportedAt() throws IOException {
    return Files.getLastModifiedTime(archive).toInstant();
  }

  private static String version(ZipEntry entry) {
    return entry.getSize() + "-" + entry.getCrc();
  }
}
