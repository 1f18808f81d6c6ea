package dev.staygone.content;

import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.cos.COSStream;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.common.PDStream;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotationWidget;
import org.apache.pdfbox.rendering.ImageType;
import org.apache.pdfbox.rendering.PDFRenderer;

/** Reads pictures, and the pages of a PDF that have no text, by OCR. */
final class PictureText {
  private static final float PIXELS_PER_POINT = 300f / 72;

  /** A larger picture is scaled down. This is A3 at 300 dots per inch. */
  private static final double BEST_PIXELS = 18e6;

  /** Tesseract refuses a side of more than 32,767 pixels. */
  private static final double LONGEST_SIDE = 30_000;

  static {
    // Otherwise it would copy pictures to temporary files.
    ImageIO.setUseCache(false);
  }

  private PictureText() {}

  static void read(byte[] bytes, ParseJob job) throws IOException {
    if (!job.ocr().isInstalled()) {
      return;
    }
    try (ImageInputStream in = ImageIO.createImageInputStream(new ByteArrayInputStream(bytes))) {
      ImageReader reader = ImageIO.getImageReaders(in).next();
      try {
        reader.setInput(in);
        readPages(reader, job);
      } finally {
        reader.dispose();
      }
    }
  }

  private static void readPages(ImageReader reader, ParseJob job) throws IOException {
    // A JPEG that is cut short only gives a warning.
    reader.addIIOReadWarningListener(
        (source, warning) -> {
          if (warning.matches("(?i).*(truncated|premature end).*")) {
            throw new UnreadableDocument(UnreadableReason.CORRUPT);
          }
        });
    job.out().markPartial();
    boolean paged = reader.getFormatName().toLowerCase(Locale.ROOT).startsWith("tif");
    int pages = paged ? reader.getNumImages(true) : 1;
    List<Integer> unread = new ArrayList<>();
    for (int i = 0; i < pages; i++) {
      double pixels = (double) reader.getWidth(i) * reader.getHeight(i);
      if (pixels > DocumentLimits.MEGAPIXELS * 1e6) {
        throw new UnreadableDocument(UnreadableReason.TOO_MANY_PIXELS);
      }
      if (job.ocr().takePage()) {
        ImageReadParam smaller = reader.getDefaultReadParam();
        double side = Math.max(reader.getWidth(i), reader.getHeight(i));
        int step =
            (int) Math.ceil(Math.max(Math.sqrt(pixels / (2 * BEST_PIXELS)), side / LONGEST_SIDE));
        smaller.setSourceSubsampling(step, step, 0, 0);
        job.out().page(paged ? i + 1 : 0);
        job.out().paragraphs(LineEndHyphens.mend(job.ocr().read(reader.read(i, smaller))));
      } else {
        unread.add(i + 1);
      }
    }
    noteUnread(unread, job.out());
  }

  /** Returns nothing if the page could not be looked at. */
  static Optional<String> readPage(PDDocument document, int index, Ocr ocr) throws IOException {
    PDPage page = document.getPage(index);
    if (!page.hasContents()) {
      return Optional.of("");
    }
    // Java cannot decode JPEG 2000, and the page would come out blank.
    if (pictures(page).anyMatch(PictureText::isJpeg2000) || !ocr.takePage()) {
      return Optional.empty();
    }
    double width = page.getCropBox().getWidth();
    double height = page.getCropBox().getHeight();
    double scale =
        Math.min(
            Math.min(PIXELS_PER_POINT, LONGEST_SIDE / Math.max(width, height)),
            Math.sqrt(BEST_PIXELS / (width * height)));
    PDFRenderer renderer = new PDFRenderer(document);
    renderer.setAnnotationsFilter(annotation -> !(annotation instanceof PDAnnotationWidget));
    renderer.setSubsamplingAllowed(true);
    BufferedImage picture;
    try {
      picture = renderer.renderImage(index, (float) scale, ImageType.GRAY);
    } catch (IOException | RuntimeException | LinkageError e) {
      // A picture is damaged, or this Java cannot draw. The other pages are still worth having.
      return Optional.empty();
    }
    return Optional.of(ocr.read(picture));
  }

  static boolean hasPicture(PDPage page) {
    return pictures(page).findAny().isPresent();
  }

  /** A document with no text at all is counted as such, so it gets no note. */
  static void noteUnread(List<Integer> pages, BlockWriter out) {
    if (!pages.isEmpty() && !out.blocks().isEmpty()) {
      out.page(0);
      out.paragraph("[Scanned pages that were not read: " + StringUtils.join(pages, ", ") + "]");
    }
  }

  private static Stream<COSStream> pictures(PDPage page) {
    return Stream.ofNullable(page.getResources())
        .flatMap(all -> Stream.ofNullable(all.getCOSObject().getCOSDictionary(COSName.XOBJECT)))
        .flatMap(
            named ->
                named.keySet().stream().flatMap(n -> Stream.ofNullable(named.getCOSStream(n))));
  }

  private static boolean isJpeg2000(COSStream picture) {
    return new PDStream(picture).getFilters().contains(COSName.JPX_DECODE);
  }
}
