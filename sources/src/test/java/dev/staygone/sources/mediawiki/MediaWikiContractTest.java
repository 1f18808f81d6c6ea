package dev.staygone.sources.mediawiki;

import dev.staygone.fixtures.wiki.MediaWikiFixture;
import dev.staygone.fixtures.wiki.TestMediaWiki;
import dev.staygone.testkit.SourceContract;
import dev.staygone.testkit.SourceFixture;

class MediaWikiContractTest extends SourceContract {
  @Override
  protected SourceFixture open() {
    return new MediaWikiFixture(new TestMediaWiki());
  }
}
