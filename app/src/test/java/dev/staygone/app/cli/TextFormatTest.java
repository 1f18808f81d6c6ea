package dev.staygone.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TextFormatTest {
  private static final String HTML = "The <strong>caf&eacute;</strong> opens.";

  @RegisterExtension final Home home = new Home();

  @Test
  void aPulledSourceIsReadAgainInItsNewFormat() {
    home.write("rows.csv", "id,body\n1," + HTML + "\n");
    home.configure("sources: {rows: {type: file, path: rows.csv, text: body}}");
    home.json(0, "sync");
    assertThat(home.found("strong")).containsExactly("1");

    home.configure("sources: {rows: {type: file, path: rows.csv, text: body, text_format: html}}");
    home.json(0, "sync");

    assertThat(home.found("strong")).isEmpty();
    assertThat(home.found("café")).containsExactly("1");
  }

  @Test
  void aPushedSourceFormatsNewWritesAndTakesAReplayAsUnchanged() {
    String old = "{'id':'old','generation':1,'text':'" + HTML + "'}";
    home.configure("sources: {catalog: {type: push}}");
    home.push(0, "job", old);
    home.configure("sources: {catalog: {type: push, text_format: html}}");

    assertThat(home.push(0, "job", old, old.replace("old", "new")).get("unchanged").asInt())
        .isOne();
    assertThat(home.found("café")).contains("new");
    assertThat(home.found("strong")).containsExactly("old");
  }
}
