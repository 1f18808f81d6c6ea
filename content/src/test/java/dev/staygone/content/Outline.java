package dev.staygone.content;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.zip.ZipEntry;

/** Parses a document within the test's own process, and writes each block as a line. */
final class Outline {
  private Outline() {}

  static List<String> of(String name, String text) {
    return of(name, text.getBytes(UTF_8));
  }

  static List<String> of(String name, byte[] bytes) {
    return of(Parsers.blocks(DocumentFormat.of(name, bytes), bytes));
  }

  static List<String> of(List<Block> blocks) {
    return blocks.stream()
        .filter(block -> block.kind() != Block.Kind.PARTIAL)
        .map(
            block ->
                (block.page() > 0 ? "p" + block.page() + " " : "") + mark(block) + block.text())
        .toList();
  }

  static void assertRefused(String name, byte[] bytes, UnreadableReason reason) {
    assertThatThrownBy(() -> of(name, bytes)).hasMessage(reason.message());
  }

  static boolean isPartial(String name, byte[] bytes) {
    return Parsers.blocks(DocumentFormat.of(name, bytes), bytes).stream()
        .anyMatch(block -> block.kind() == Block.Kind.PARTIAL);
  }

  /** From names and contents in turn. A content is text or bytes. */
  static byte[] zipOf(Object... parts) throws Exception {
    return Documents.zip(
        zip -> {
          for (int i = 0; i < parts.length; i += 2) {
            zip.putNextEntry(new ZipEntry((String) parts[i]));
            zip.write(
                parts[i + 1] instanceof String text ? text.getBytes(UTF_8) : (byte[]) parts[i + 1]);
          }
        });
  }

  private static String mark(Block block) {
    return switch (block.kind()) {
      case TITLE -> "title: ";
      case HEADING -> "#".repeat(block.level()) + " ";
      case TABLE_HEADER -> "header: ";
      case TABLE_ROW -> "row: ";
      default -> "";
    };
  }
}
