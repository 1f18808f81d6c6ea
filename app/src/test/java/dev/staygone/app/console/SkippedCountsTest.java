package dev.staygone.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SkippedCountsTest {
  @RegisterExtension final Home home = new Home();

  @Test
  void theOverviewCountsWhatWasPassedOverWithoutNamingIt() throws Exception {
    home.write("docs/patient.zip", "x");
    home.write("docs/blank.md", "");
    Visitor visitor = new Visitor(new Site(home));
    visitor.signIn(Site.OPERATOR, "/");

    assertThat(visitor.get("/").body())
        .contains("1 unknown format", "staygone skipped docs", "1 document")
        .doesNotContain("patient");
  }
}
