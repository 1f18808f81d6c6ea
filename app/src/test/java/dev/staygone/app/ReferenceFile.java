package dev.staygone.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Compares a text with a committed file. {@code -Dreference=write} writes the file instead. */
public final class ReferenceFile {
  private ReferenceFile() {}

  /** A file in {@code src/test/resources/reference}. */
  public static void check(String name, String actual) throws IOException {
    check(Path.of("src/test/resources/reference", name), actual);
  }

  public static void check(Path file, String actual) throws IOException {
    if ("write".equals(System.getProperty("reference"))) {
      Files.createDirectories(file.getParent());
      Files.writeString(file, actual);
    }
    assertThat(file)
        .as("If the change is meant, run this test with -Dreference=write")
        .content(java.nio.charset.StandardCharsets.UTF_8)
        .isEqualToNormalizingNewlines(actual);
  }
}
