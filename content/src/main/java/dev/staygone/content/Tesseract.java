package dev.staygone.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Problem;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The OCR program, where it is installed.
 *
 * @param program what starts it, without its arguments
 * @param languages as in "deu+eng"
 */
record Tesseract(List<String> program, String languages) {
  /** Each further language slows the reading of every page. */
  private static final int MOST_LANGUAGES = 4;

  /** On Linux, this ends it with its parser however that dies, and rules out a core dump. */
  private static final List<String> CONFINEMENT =
      List.of("/usr/bin/setpriv", "--pdeathsig", "KILL", "/usr/bin/prlimit", "--core=0", "--");

  private static final Duration LIST_TIME = Duration.ofSeconds(20);

  /** Looks in the folders of a search path, such as the variable {@code PATH}. */
  static Optional<Tesseract> find(String searchPath) {
    return Arrays.stream(searchPath.split(File.pathSeparator, -1))
        .flatMap(folder -> Stream.of("tesseract", "tesseract.exe").map(n -> new File(folder, n)))
        .filter(file -> file.isAbsolute() && file.isFile() && file.canExecute())
        .flatMap(file -> Stream.of(with(CONFINEMENT, file.getPath()), List.of(file.getPath())))
        .map(program -> new Tesseract(program, languagesOf(program)))
        .filter(found -> !found.languages().isEmpty())
        .findFirst();
  }

  /** Reads a picture at any rotation from standard input, and writes a table of its words. */
  List<String> command() {
    return with(
        program, "stdin", "stdout", "-l", languages, "--psm", "1", "-c", "tessedit_create_tsv=1");
  }

  private static String languagesOf(List<String> program) {
    ProcessBuilder command =
        new ProcessBuilder(with(program, "--list-langs"))
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    // The parser's process has none of our variables, and must find the same languages.
    command.environment().keySet().removeIf(name -> !name.equalsIgnoreCase("SystemRoot"));
    try {
      Process process = command.start();
      if (!process.waitFor(LIST_TIME.toSeconds(), TimeUnit.SECONDS)) {
        process.destroyForcibly();
        return "";
      }
      List<String> all =
          new String(process.getInputStream().readAllBytes(), UTF_8)
              .lines()
              .filter(line -> line.matches("\\w+") && !line.matches("osd|equ|snum"))
              .sorted()
              .toList();
      return all.size() > MOST_LANGUAGES && all.contains("eng")
          ? "eng"
          : all.stream().limit(MOST_LANGUAGES).collect(Collectors.joining("+"));
    } catch (IOException e) {
      return "";
    } catch (InterruptedException e) {
      throw Problem.interrupted();
    }
  }

  private static List<String> with(List<String> first, String... more) {
    return Stream.concat(first.stream(), Stream.of(more)).toList();
  }
}
