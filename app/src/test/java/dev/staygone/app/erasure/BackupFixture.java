package dev.staygone.app.erasure;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.staygone.app.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A catalog with a record to erase, and checks of each verdict against the bytes of the files. */
abstract class BackupFixture {
  static final String ID = "patient-58213";
  static final String WORD = "zq7xkw93vjplm2hd";
  static final String CATALOG = "sources: {catalog: {type: push}}";

  @RegisterExtension final Home home = new Home();

  void fill(String... config) {
    home.configure(CATALOG, String.join("\n", config));
    home.push(
        0,
        "job",
        "{'id':'kept','generation':1,'text':'ordinary'}",
        "{'id':'other','generation':1,'text':'otherword'}",
        "{'id':'%s','generation':1,'text':'diagnosis %s'}".formatted(ID, WORD));
  }

  Path file(String name) {
    return home.folder.resolve(name);
  }

  String backUp(String name) {
    return home.json(0, "backup", name).get("id").asText();
  }

  JsonNode erase(int exit) {
    return home.json(exit, "erase", "catalog", ID);
  }

  void restore(String name) throws IOException {
    Files.copy(file(name), file(".staygone/ledger.db"), StandardCopyOption.REPLACE_EXISTING);
  }

  Set<String> holders() throws IOException {
    Set<String> found = new TreeSet<>(Traces.inFiles(home.folder, WORD));
    found.addAll(Traces.inFiles(home.folder, ID));
    found.remove("batch.jsonl");
    return found;
  }

  List<String> statuses() {
    return home.json(0, "backups", "list").findValuesAsText("status");
  }

  static JsonNode reading(JsonNode report, String copy) {
    return report.findParents("copy").stream()
        .filter(one -> one.get("copy").asText().equals(copy))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  static String state(JsonNode report, String copy) {
    return reading(report, copy).path("state").asText("unlisted");
  }
}
