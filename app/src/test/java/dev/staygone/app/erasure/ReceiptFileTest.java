package dev.staygone.app.erasure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import dev.staygone.app.QuietLog;
import dev.staygone.app.operations.LocalService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A receipt's file catches up with its request. */
class ReceiptFileTest extends BackupFixture {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aReceiptThatCouldNotBeWrittenIsWrittenByTheNextRun(boolean service) throws IOException {
    fill();
    LocalService running = home.open().service(new QuietLog());
    String request =
        Home.parse(home.run("erase", "catalog", ID, "--no-wait", "--json").out())
            .get("request")
            .asText();
    Path receipt = file(".staygone/receipts/" + request + ".json");
    Path obstacle = home.write(".staygone/receipts/" + request + ".json.new/obstacle", "");
    home.text(1, "erasures", "resume");
    assertThat(home.json(0, "erasures", "list").findValue("completed_at").isTextual()).isTrue();
    assertThat(Home.parse(Files.readString(receipt)).at("/receipt/status").asText())
        .isEqualTo("pending");
    Files.delete(obstacle);

    if (service) {
      running.step();
    } else {
      home.json(0, "list", "catalog");
    }

    assertThat(Home.parse(Files.readString(receipt)).at("/receipt/status").asText())
        .isEqualTo("complete");
  }
}
