package dev.staygone.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.fixtures.wiki.MediaWikiFixture;
import dev.staygone.fixtures.wiki.Reply;
import dev.staygone.fixtures.wiki.TestMediaWiki;
import dev.staygone.testkit.SourceFixture;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class MediaWikiMirrorTest extends MirrorContract {
  private TestMediaWiki wiki;

  @Override
  protected SourceFixture open() {
    wiki = new TestMediaWiki();
    return new MediaWikiFixture(wiki);
  }

  @Override
  protected String config() {
    return Reply.json(wiki.source()).body();
  }

  @Test
  void reconciliationFindsTheSuppressedDeletionThatTheFeedMisses() {
    wiki.edit("Libel", "slander");
    home.report(0, "sync");
    wiki.pass(Duration.ofMinutes(10));
    home.report(0, "sync");

    wiki.suppress("Libel");

    assertThat(home.report(0, "sync").get("deleted").asInt()).isZero();
    assertThat(home.indexed("slander")).hasSize(1);
    assertThat(home.report(0, "reconcile").get("deleted").asInt()).isOne();
    assertThat(home.indexed("slander")).isEmpty();
  }
}
