package dev.staygone.erase;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PhraseTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Ann Example|Call ANN \t example.|WHOLE",
        "Ann Example|Ann\u00a0Exam\u00adple's file|WHOLE",
        "+49 170 1234|tel:+491701234|WHOLE",
        "Jürgen Weiß|JU\u0308RGEN WEISS|WHOLE",
        "Ann O'Neil-Day|ann o’neil‑day|WHOLE",
        "İpek|ipek|WHOLE",
        "山田太郎|担当は山田 太郎です|WHOLE",
        "ann@example.com|joann@example.com|WITHIN_A_WORD",
        "Ann|Joanna, and then Ann|WHOLE",
        "Ann Example|An example for Ann.|NONE",
        "Anna|an nation|NONE",
        "Jose|José|NONE",
        "a.c|abc|NONE"
      })
  void caseAndSpacingDoNotMatterAndAllElseDoes(String typed, String text, Phrase.Fit fit) {
    assertThat(new Phrase(typed).in(text)).isEqualTo(fit);
    assertThat(new Phrase(typed).in(text.getBytes(UTF_8))).isEqualTo(fit);
  }

  @Test
  void aMatchMaySpanThePiecesOfALongTextAndItsChunks() {
    Phrase phrase = new Phrase("Zoë Example");
    for (int before = 65_520; before < 65_540; before++) {
      String start = ".".repeat(before);
      assertThat(phrase.in(start + "zoë example")).isEqualTo(Phrase.Fit.WHOLE);
      assertThat(phrase.in((start + "zoë example.").getBytes(UTF_8))).isEqualTo(Phrase.Fit.WHOLE);
      assertThat(phrase.in(start + "zoë examples")).isEqualTo(Phrase.Fit.WITHIN_A_WORD);
      assertThat(phrase.in(start + "xzoë example")).isEqualTo(Phrase.Fit.WITHIN_A_WORD);
    }
    assertThat(phrase.in(List.of("Write to Zoë", "Example today"))).isEqualTo(Phrase.Fit.WHOLE);
  }
}
