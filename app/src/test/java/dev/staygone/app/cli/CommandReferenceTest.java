package dev.staygone.app.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.app.Home;
import dev.staygone.app.ReferenceFile;
import dev.staygone.app.erasure.SignedReceipt;
import dev.staygone.app.json.Json;
import dev.staygone.app.json.Schemas;
import dev.staygone.app.operations.IndexOperations;
import dev.staygone.audit.UndoReport;
import dev.staygone.backup.LedgerMigration;
import dev.staygone.window.PassCostEstimate;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Scripts rely on each command's options and on its JSON. */
class CommandReferenceTest {
  @RegisterExtension final Home home = new Home();

  @Test
  void everyHelpTextIsAsPublished() throws IOException {
    StringBuilder all = new StringBuilder();
    addHelp(List.of(), all);
    ReferenceFile.check("help.txt", all.toString());
  }

  private void addHelp(List<String> command, StringBuilder all) {
    String help = home.text(0, with(command, "--help").toArray(String[]::new));
    all.append("$ ")
        .append(String.join(" ", with(List.of("staygone"), String.join(" ", command))).strip());
    all.append(" --help\n").append(help).append('\n');
    help.lines()
        .dropWhile(line -> !line.equals("Commands:"))
        .skip(1)
        .takeWhile(line -> line.startsWith("  "))
        .filter(line -> !line.startsWith("   "))
        .map(line -> line.strip().replaceFirst("[ ,].*", ""))
        .forEach(name -> addHelp(with(command, name), all));
  }

  private static List<String> with(List<String> words, String last) {
    return Stream.concat(words.stream(), Stream.of(last)).toList();
  }

  /** The other commands print what a route answers, which the OpenAPI document pins. */
  @Test
  void theJsonOfCommandsWithoutARouteIsAsPublished() throws IOException {
    Map<String, Class<?>> results = new TreeMap<>();
    results.put("adopt", IndexOperations.Adoption.class);
    results.put("audit --undo", UndoReport.class);
    results.put("backup", BackupCommand.Written.class);
    results.put("completion", CompletionCommand.Completion.class);
    results.put("init", InitCommand.Created.class);
    results.put("ledger copy", LedgerMigration.Report.class);
    results.put("plan", PassCostEstimate.class);
    results.put("receipt report", ReceiptCommands.Report.Page.class);
    results.put("receipt verify", SignedReceipt.Verified.class);
    results.put("serve", ServeCommand.Listening.class);
    results.put("skipped", SkippedCommand.SkippedList.class);
    results.put("worker", WorkerCommand.Working.class);
    StringBuilder fields = new StringBuilder();
    results.forEach(
        (command, type) -> {
          ObjectNode named = Json.MAPPER.createObjectNode();
          addFields(command + ": ", new Schemas(named).of(type), named, fields);
        });
    ReferenceFile.check("command-json.txt", fields.toString());
  }

  private static void addFields(
      String path, JsonNode schema, JsonNode named, StringBuilder fields) {
    if (schema.has("$ref")) {
      named
          .get(schema.get("$ref").asText().replaceFirst(".*/", ""))
          .get("properties")
          .properties()
          .forEach(
              field -> addFields(path + "." + field.getKey(), field.getValue(), named, fields));
    } else if (schema.has("items")) {
      addFields(path + "[]", schema.get("items"), named, fields);
    } else {
      fields.append(path).append(' ').append(schema).append('\n');
    }
  }
}
