package dev.staygone.content;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentFormatTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a.doc   | MIME-Version: 1.0~Content-Type: text/html~~<p>a | MIME
          a.txt   | Received: by a~ with b~From: a@b~~Hello         | MIME
          a.eml   | Subject: Hello~~Hello                           | MIME
          Inbox   | From a Mon~From: a@b~Message-ID: <1@b>~~Hello   | MAILBOX
          a.txt   | From: Accounts~To: all~Subject: Lunch~~Hello    | TEXT
          a.yaml  | from: a@b~message-id: 1~subject: Hello          | TEXT
          a.py    | from a import b                                 | TEXT
          a.patch | From 1a Mon~From: a@b~Message-ID: <1@b>~~diff   | TEXT
          a.php   | <html><body><?php echo 1 ?>                     | TEXT
          a.xls   | <table><tr><td>1                                | HTML
          a.xls   | name,price                                      | TEXT
          a.txt   | <!DOCTYPE html><body>a                          | HTML
          a.md    | <html><body>as written                          | TEXT
          a.txt   | BMW sold more cars.                             | TEXT
          """)
  void contentOutranksTheName(String name, String text, DocumentFormat format) {
    assertThat(DocumentFormat.of(name, text.replace('~', '\n').getBytes(UTF_8))).isEqualTo(format);
  }

  @ParameterizedTest
  @ValueSource(strings = {"doc", "xls", "xlsx", "pptx", "odt", "epub", "eml", "msg", "png"})
  void loginPageIsNotTheDocument(String extension) {
    byte[] page = "<html><form><input type=\"password\">".getBytes(UTF_8);

    Outline.assertRefused("a." + extension, page, UnreadableReason.CORRUPT);
  }

  @Test
  void pageGivesItsStructureAndNothingHidden() {
    String page =
        """
        <title>Prices</title><svg><title>icon</title></svg><h2>Fruit</h2>
        <p hidden>draft</p><p style="color: red; display:none">old <b>price</b></p>
        <div role=tabpanel hidden>second tab</div><img src="data:image/png;base64,AAAA">
        <table><tr><th>Name<th>Size<th>Price<tr><td colspan=2>Fig<td>3<tr><td>Kiwi<td><td>4</table>
        <table><tr><td><h3>Layout</h3><td>side</table>
        <table><tr><th>Owner<td>sales</table>
        """;

    assertThat(Outline.of("a.html", page))
        .containsExactly(
            "title: Prices",
            "## Fruit",
            "second tab",
            "header: Name | Size | Price",
            "row: Fig |  | 3",
            "row: Kiwi |  | 4",
            "### Layout",
            "side",
            "row: Owner | sales");
  }
}
