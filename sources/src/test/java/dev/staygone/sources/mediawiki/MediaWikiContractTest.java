package dev.staygone.sources.mediawiki;

import dev.staygone.testkit.SourceContract;
import dev.staygone.testkit.SourceFixture;
import dev.staygone.testkit.wiki.MediaWikiFixture;
import dev.staygone.testkit.wiki.TestMediaWiki;

class MediaWikiContractTest extends SourceContract {
  @Override
  protected SourceFixture open() {
    return new MediaWikiFixture(new TestMediaWiki());
  }
}
