package dev.staygone.app.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import dev.staygone.engine.Engine;
import dev.staygone.fixtures.FakeEmbeddings;
import dev.staygone.ledger.PushedChange;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An edit may be a redaction, so its old text must not wait for the model. */
class EmbeddingOutageTest {
  @RegisterExtension final Home home = new Home();
  private final Shop shop = new Shop(home);
  private FakeEmbeddings model;

  @BeforeEach
  void fill() {
    model = home.own(new FakeEmbeddings(16));
    home.configure("sources: {catalog: {type: push}}", model.yaml("m", 16, 8));
    shop.put("edited", 1, "secret");
    shop.put("kept", 1, "spade");
  }

  @Test
  void anOutageWithdrawsTheOldTextAndNothingElse() {
    model.refuse("", 401);
    home.write("edit.csv", "id,generation,text\nedited,2,clean\n");
    home.run("apply", "catalog", "edit.csv", "--writer", "job");
    assertThat(home.indexed("secret")).isEmpty();
    assertThat(home.indexed("spade")).hasSize(1);

    model.recover();
    home.json(0, "sync");
    assertThat(home.indexed("clean")).hasSize(1);
  }

  @Test
  void aModelThatNeverAnswersKeepsItOnlyForAPartOfTheWindowHoweverOftenItIsEdited() {
    Engine engine = home.open().engine();
    for (int generation = 2; generation < 5; generation++) {
      assertThat(home.indexed("secret")).hasSize(1);
      editWithoutDelivery(generation);
      home.clock.advance(Duration.ofMinutes(30));
      engine.delivery().urgent();
    }
    assertThat(home.indexed("secret")).isEmpty();
  }

  @Test
  void oldTextThatNothingWithdrawsAgesTheWindow() {
    editWithoutDelivery(2);
    home.clock.advance(Duration.ofHours(25));
    assertThat(shop.window(3)).isEqualTo("breached");
  }

  private void editWithoutDelivery(long generation) {
    SourceLedger source = home.open().engine().sources().named("catalog").ledger();
    PushedChange edit =
        new PushedChange.Write(
            "edited",
            generation,
            source.encode(RecordContent.ofText("v" + generation), Readers.EVERYONE),
            false,
            null);
    source.update(tx -> tx.pushedGate("job").admit(List.of(edit), false, false));
  }
}
