package dev.staygone.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Problem;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The OCR program, where it is installed. */
record Tesseract(Path program, List<String> languages) {
  /** Each further language slows the reading of every page. */
  private static final int MOST_LANGUAGES = 4;

  private static final Duration LIST_TIME = Duration.ofSeconds(20);

  /** Looks in the folders of a search path, such as the variable {@code PATH}. */
  static Optional<Tesseract> find(String searchPath) {
    return Arrays.stream(searchPath.split(File.pathSeparator, -1))
        .flatMap(folder -> Stream.of("tesseract", "tesseract.exe").map(n -> new File(folder, n)))
        .filter(file -> file.isAbsolute() && file.isFile() && file.canExecute())
        .map(file -> new Tesseract(file.toPath(), languagesOf(file)))
        .filter(found -> !found.languages().isEmpty())
        .findFirst();
  }

  private static List<String> languagesOf(File program) {
    ProcessBuilder command =
        new ProcessBuilder(program.toString(), "--list-langs")
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    // The parser's process has none of our variables, and must find the same languages.
    command.environment().keySet().removeIf(name -> !name.equalsIgnoreCase("SystemRoot"));
    try {
      Process process = command.start();
      if (!process.waitFor(LIST_TIME.toSeconds(), TimeUnit.SECONDS)) {
        process.destroyForcibly();
        return List.of();
      }
      List<String> all =
          new String(process.getInputStream().readAllBytes(), UTF_8)
              .lines()
              .filter(line -> line.matches("\\w+") && !line.matches("osd|equ|snum"))
              .sorted()
              .toList();
      return all.size() <= MOST_LANGUAGES ? all : all.stream().filter("eng"::equals).toList();
    } catch (IOException e) {
      return List.of();
    } catch (InterruptedException e) {
      throw Problem.interrupted();
    }
  }
}
