package dev.staygone.content;

/**
 * One piece of a parsed document, in reading order.
 *
 * @param text for a table's row, its cells with " | " between them
 * @param level a heading's depth from 1, and otherwise 0
 * @param page its page or slide from 1, or 0 where the format has none
 */
record Block(Kind kind, String text, int level, int page) {
  enum Kind {
    /** The title that the document gives itself. There is at most one. */
    TITLE,
    HEADING,
    PARAGRAPH,
    /** Names the columns of the rows that follow it. */
    TABLE_HEADER,
    TABLE_ROW,
    /**
     * Comes last and has no text. It says that another extractor may find sentences that the other
     * blocks lack, such as hidden ones.
     */
    PARTIAL
  }
}
