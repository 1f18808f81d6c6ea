package dev.staygone.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Problem;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** Runs Tesseract for one document. Pixels and text go through pipes, and never into a file. */
final class Ocr {
  /** What Tesseract finds in a photograph has a lower mean confidence than this, out of 100. */
  private static final int LEAST_CONFIDENCE = 40;

  private final List<String> command;
  private final Runnable beforePage;
  private int pages;

  /**
   * @param command as {@link Tesseract#command} gives it, or empty where it is not installed
   * @param beforePage renews the parser's time, since each page takes seconds
   */
  Ocr(List<String> command, Runnable beforePage) {
    this.command = command;
    this.beforePage = beforePage;
  }

  boolean isInstalled() {
    return !command.isEmpty();
  }

  /** Whether one more page may be read. */
  boolean takePage() {
    if (!isInstalled() || pages == DocumentLimits.SCANNED_PAGES) {
      return false;
    }
    pages++;
    beforePage.run();
    return true;
  }

  /** Returns the picture's text, with a blank line between paragraphs. */
  String read(BufferedImage picture) {
    byte[] pixels = gray(picture);
    if (Arrays.equals(pixels, 1, pixels.length, pixels, 0, pixels.length - 1)) {
      return "";
    }
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
    // Its threads only slow each other down when several parsers run.
    builder.environment().put("OMP_THREAD_LIMIT", "1");
    try {
      Process process = builder.start();
      try {
        // It must get only a picture of our own making: it takes other input for a list of files.
        try (OutputStream in = process.getOutputStream()) {
          in.write(
              ("P5\n" + picture.getWidth() + " " + picture.getHeight() + "\n255\n")
                  .getBytes(UTF_8));
          in.write(pixels);
        }
        String table = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
          throw new UnreadableDocument(UnreadableReason.OCR_FAILED);
        }
        return paragraphs(table);
      } finally {
        process.destroyForcibly();
      }
    } catch (IOException e) {
      throw new UnreadableDocument(UnreadableReason.OCR_FAILED);
    } catch (InterruptedException e) {
      throw Problem.interrupted();
    }
  }

  /** On white, since text may be black on a transparent ground. */
  private static byte[] gray(BufferedImage picture) {
    BufferedImage gray =
        new BufferedImage(picture.getWidth(), picture.getHeight(), BufferedImage.TYPE_BYTE_GRAY);
    Graphics2D canvas = gray.createGraphics();
    canvas.drawImage(picture, 0, 0, Color.WHITE, null);
    canvas.dispose();
    return ((DataBufferByte) gray.getRaster().getDataBuffer()).getData();
  }

  /** One word of Tesseract's table, with the numbers of its paragraph and line. */
  private record Word(String paragraph, String line, double confidence, String text) {}

  private static String paragraphs(String table) {
    return table
        .lines()
        .map(row -> row.split("\t", -1))
        .filter(row -> row.length == 12 && row[0].equals("5") && !row[11].isBlank())
        .map(row -> new Word(row[2] + "." + row[3], row[4], Double.parseDouble(row[10]), row[11]))
        .collect(Collectors.groupingBy(Word::paragraph, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .filter(
            words ->
                words.stream().mapToDouble(Word::confidence).average().orElse(0)
                    >= LEAST_CONFIDENCE)
        .map(Ocr::lines)
        .collect(Collectors.joining("\n\n"));
  }

  private static String lines(List<Word> words) {
    return String.join(
        "\n",
        words.stream()
            .collect(
                Collectors.groupingBy(
                    Word::line,
                    LinkedHashMap::new,
                    Collectors.mapping(Word::text, Collectors.joining(" "))))
            .values());
  }
}
