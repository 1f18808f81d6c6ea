package dev.staygone.app.cli;

import static java.util.Objects.requireNonNull;

import dev.staygone.app.json.Json;
import dev.staygone.spi.Problem;
import dev.staygone.storage.LocalFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "init", description = "Write a first config, which mirrors one folder.")
final class InitCommand extends BaseCommand {
  private static final String TEMPLATE =
      """
      # Relative paths start at this file. Every key is described in docs/configuration.md.
      deletion_window: 24h

      sources:
        docs:
          type: folder
          path: %s

      # A halt or a missed window pages whoever is named here.
      # alerts:
      #   oncall: {type: webhook, url: "https://example.com/hook", secret: "${HOOK_SECRET}"}
      """;

  @Parameters(
      arity = "0..1",
      paramLabel = "FOLDER",
      description = "The folder to mirror. Default: ./docs, which is created if missing.")
  private @Nullable Path folder;

  record Created(String config, String folder) {}

  @Override
  public Integer call() {
    Path file = root().configFile();
    Path base = requireNonNull(file.getParent());
    Path mirrored =
        folder == null ? base.resolve("docs") : context().folder().resolve(folder).normalize();
    if (Files.exists(file)) {
      throw Problem.badInput(
          file + " already exists, and was left as it is.",
          "Edit it, or name another with --config FILE.");
    }
    if (folder != null && !Files.isDirectory(mirrored)) {
      throw Problem.badInput(mirrored + " is not a folder.", "Name one that exists.");
    }
    String path =
        mirrored.startsWith(base) ? "./" + base.relativize(mirrored) : mirrored.toString();
    try {
      Files.createDirectories(base);
      if (folder == null) {
        Files.createDirectories(mirrored);
      }
      // A JSON string is also a YAML string.
      Files.writeString(
          file,
          TEMPLATE.formatted(Json.text(path.replace("${", "$${"))),
          StandardOpenOption.CREATE_NEW);
    } catch (IOException e) {
      throw LocalFiles.failure(file, e);
    }
    show(
        new Created(file.toString(), mirrored.toString()),
        (created, terminal) -> {
          terminal.line("Wrote ", created.config(), ", which mirrors ", created.folder(), ".");
          terminal.line("Next: staygone sync");
        });
    return ExitStatus.DONE;
  }
}
