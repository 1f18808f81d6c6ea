package dev.staygone.content;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.pdmodel.PDDocumentNameDictionary;
import org.apache.pdfbox.pdmodel.PDEmbeddedFilesNameTreeNode;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.common.filespecification.PDComplexFileSpecification;
import org.apache.pdfbox.pdmodel.common.filespecification.PDEmbeddedFile;
import org.apache.pdfbox.pdmodel.font.PDType1Font;
import org.apache.pdfbox.pdmodel.font.Standard14Fonts.FontName;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotation;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotationWidget;
import org.apache.pdfbox.util.Matrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PdfTextTest {
  @ParameterizedTest
  @CsvSource({
    "a reim-/bursement, a reimbursement",
    "a reim\u00ad/bursement, a reimbursement",
    "in-/formation, information",
    "manage-/able, manageable",
    "Urlaubs-/antrag, Urlaubsantrag",
    "long-/term, long-term",
    "well-/known, well-known",
    "third-/party, third-party",
    "e-/mail, e-mail",
    "Baden-/Württemberg, Baden-Württemberg",
    "INV-/2026, INV-2026",
    "pre-/and post-war, pre- and post-war",
    "porte-/monnaie porte-monnaie, porte-monnaie porte-monnaie"
  })
  void brokenWordIsJoinedAndACompoundIsNot(String broken, String mended) {
    assertThat(LineEndHyphens.mend(broken.replace('/', '\n'))).isEqualTo(mended);
  }

  @Test
  void wordMayBeBrokenAtAPagesEnd() throws Exception {
    assertThat(Outline.of("a.pdf", Documents.pdf("a reim-", "bursement is due")))
        .containsExactly("p1 a reimbursement", "p2 is due");
  }

  @ParameterizedTest
  @ValueSource(ints = {30, 90, 180, 270})
  void textIsWholeAtAnyRotation(int degrees) throws Exception {
    byte[] pdf =
        Documents.pdf(
            document -> {
              try (PDPageContentStream content =
                  new PDPageContentStream(document, document.getPage(0))) {
                content.beginText();
                content.setFont(new PDType1Font(FontName.HELVETICA), 12);
                content.setTextMatrix(Matrix.getRotateInstance(Math.toRadians(degrees), 300, 300));
                content.showText("Maintenance schedule");
                content.endText();
              }
            },
            "");

    assertThat(Outline.of("a.pdf", pdf)).containsExactly("p1 Maintenance schedule");
  }

  @Test
  void formGivesItsValuesButNoPassword() throws Exception {
    byte[] pdf =
        Documents.pdf(
            document ->
                document
                    .getPage(0)
                    .setAnnotations(List.of(field("City", 0), field("PIN", 1 << 13))),
            "Form");

    assertThat(Outline.of("a.pdf", pdf)).containsExactly("p1 Form", "p1 City: Turin");
  }

  @Test
  void attachedFileIsRead() throws Exception {
    byte[] pdf =
        Documents.pdf(
            document -> {
              var file = new PDComplexFileSpecification();
              file.setFile("terms.txt");
              file.setEmbeddedFile(
                  new PDEmbeddedFile(document, new ByteArrayInputStream("net 30".getBytes(UTF_8))));
              var files = new PDEmbeddedFilesNameTreeNode();
              files.setNames(Map.of("terms.txt", file));
              new PDDocumentNameDictionary(document.getDocumentCatalog()).setEmbeddedFiles(files);
            },
            "Cover");

    assertThat(Outline.of("a.pdf", pdf)).containsExactly("p1 Cover", "# terms.txt", "net 30");
  }

  private static PDAnnotation field(String name, int flags) {
    PDAnnotationWidget widget = new PDAnnotationWidget();
    widget.getCOSObject().setString(COSName.T, name);
    widget.getCOSObject().setString(COSName.V, "Turin");
    widget.getCOSObject().setInt(COSName.FF, flags);
    return widget;
  }
}
