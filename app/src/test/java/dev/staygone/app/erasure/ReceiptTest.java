package dev.staygone.app.erasure;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.app.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReceiptTest {
  @RegisterExtension final Home home = new Home();
  @RegisterExtension final Home elsewhere = new Home();
  private String receipt;

  @BeforeEach
  void erase() throws IOException {
    home.configure("sources: {catalog: {type: push}}");
    home.push(
        0,
        "job",
        "{'id':'outlet','generation':1,'text':'private'}",
        "{'id':'garden','generation':1}");
    home.json(0, "delete", "catalog", "garden", "--why", "sold out");
    receipt =
        Files.readString(
            Path.of(
                home.json(0, "erase", "catalog", "outlet", "--why", "ticket № 12")
                    .get("receipt")
                    .asText()));
    home.json(0, "restore", "catalog", "garden");
    elsewhere.write("key.pem", home.text(0, "receipt", "key"));
  }

  private int verifyElsewhere(String text) {
    elsewhere.write("receipt.json", text);
    return elsewhere.run("receipt", "verify", "receipt.json", "--public-key", "key.pem").exit();
  }

  @Test
  void itVerifiesElsewhereInAnyLayoutAndNamesNoRecord() {
    assertThat(receipt).contains("catalog", "ticket № 12").doesNotContain("outlet", "private");
    assertThat(verifyElsewhere(receipt)).isZero();
    assertThat(verifyElsewhere("\uFEFF" + receipt.replace("\n", "\r\n"))).isZero();
    assertThat(verifyElsewhere(Home.parse(receipt).toString())).isZero();

    elsewhere.configure("sources: {catalog: {type: push}}");
    assertThat(elsewhere.text(1, "receipt", "verify", "receipt.json"))
        .contains("not signed with this key");
  }

  @Test
  void anyChangedAddedOrRemovedFieldFails() {
    JsonNode whole = Home.parse(receipt);
    List<String> forgeries = new ArrayList<>();
    forge(whole, whole, forgeries);
    forgeries.add(receipt.replaceFirst("\"status\"", "\"status\": \"pending\", \"status\""));
    forgeries.add(receipt + "{}");

    assertThat(forgeries)
        .hasSizeGreaterThan(60)
        .allSatisfy(forgery -> assertThat(verifyElsewhere(forgery)).isIn(1, 2));
  }

  private static void forge(JsonNode whole, JsonNode part, List<String> forgeries) {
    if (part instanceof ObjectNode object) {
      object.put("extra", true);
      forgeries.add(whole.toString());
      object.remove("extra");
      for (String name : object.propertyStream().map(Map.Entry::getKey).toList()) {
        JsonNode value = object.remove(name);
        forgeries.add(whole.toString());
        object.put(name, value.asText() + "0");
        forgeries.add(whole.toString());
        object.set(name, value);
        forge(whole, value, forgeries);
      }
    } else if (part instanceof ArrayNode array && array.isEmpty()) {
      array.add("extra");
      forgeries.add(whole.toString());
      array.removeAll();
    } else if (part instanceof ArrayNode array) {
      JsonNode first = array.remove(0);
      forgeries.add(whole.toString());
      array.insert(0, first).forEach(item -> forge(whole, item, forgeries));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"hash.key", "signing.key"})
  void aMissingOrDifferentKeyRefusesStartUp(String name) throws IOException {
    Path key = home.folder.resolve(".staygone").resolve(name);
    elsewhere.configure("sources: {catalog: {type: push}}");
    elsewhere.json(0, "status");

    Files.delete(key);
    assertThat(home.text(2, "status")).contains(name, "is missing");

    Files.copy(elsewhere.folder.resolve(".staygone").resolve(name), key);
    assertThat(home.text(2, "status")).contains(name, "belongs to another ledger");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "update staygone_decision set operator = 'other' where action = 'erase'",
        "update staygone_decision set reason = null where action = 'delete'",
        "delete from staygone_decision where action = 'erase'",
        "delete from staygone_decision where action = 'restore'",
        "delete from staygone_decision"
      })
  void theDecisionLogShowsAnyChange(String change) throws SQLException {
    assertThat(home.json(0, "decisions", "catalog", "--verify").get("entries").asInt())
        .isEqualTo(3);

    try (Connection ledger =
            DriverManager.getConnection(
                "jdbc:sqlite:" + home.folder.resolve(".staygone/ledger.db"));
        Statement sql = ledger.createStatement()) {
      assertThat(sql.executeUpdate(change)).isPositive();
    }

    assertThat(home.text(1, "decisions", "catalog", "--verify")).contains("broken");
  }
}
