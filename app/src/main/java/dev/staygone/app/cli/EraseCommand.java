package dev.staygone.app.cli;

import dev.staygone.app.Installation;
import dev.staygone.app.erasure.ErasureDesk;
import dev.staygone.erase.Erasures;
import dev.staygone.erase.Selection;
import dev.staygone.sources.rows.IdFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "erase",
    description = "Erase records from every copy, for good, and write a signed receipt.")
final class EraseCommand extends Action {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "SOURCE",
      description = "Its name in the config. With --subject, the default is every source.")
  private @Nullable String source;

  @Parameters(
      index = "1..*",
      arity = "0..*",
      paramLabel = "ID",
      description = "Exactly as the source spells it.")
  private List<String> ids = new ArrayList<>();

  @Option(
      names = "--file",
      paramLabel = "FILE",
      description =
          "More IDs: CSV or JSON Lines with the field id, or a .txt file with one on each line.")
  private @Nullable Path file;

  @Option(
      names = "--subject",
      paramLabel = "VALUE",
      description = "Every record whose subject_field has this value.")
  private @Nullable String subject;

  @Option(names = "--dry-run", description = "Show what would be erased, and change nothing.")
  private boolean dryRun;

  @Option(
      names = "--no-wait",
      description = "Commit the request, and leave the copies to the next sync or to the service.")
  private boolean noWait;

  @Mixin private Decider decider;

  @Override
  public Integer call() {
    List<String> all = new ArrayList<>(ids);
    if (file != null) {
      all.addAll(IdFile.read(surroundings().folder().resolve(file), Erasures.MAX_RECORDS));
    }
    try (Installation installation = open()) {
      ErasureDesk desk = installation.erasure();
      Selection selection = desk.select(source, all, subject);
      if (dryRun) {
        show(selection.preview(), EraseCommand::print);
        return Exit.DONE;
      }
      ErasureDesk.Report report = desk.erase(selection, decider.operator(), !noWait);
      show(report, ErasureCommands::print);
      return noWait ? Exit.DONE : ErasureCommands.exit(List.of(report));
    }
  }

  private static void print(Selection.Preview preview, Screen screen) {
    preview
        .matches()
        .forEach(one -> screen.line(one.source(), "  ", one.id(), ": ", one.standing()));
    preview.warnings().forEach(warning -> screen.line("Warning: ", warning));
    screen.line(
        "A real run would erase ",
        preview.records(),
        " records, ",
        preview.held(),
        " of them held here. That cannot be undone.");
  }
}
