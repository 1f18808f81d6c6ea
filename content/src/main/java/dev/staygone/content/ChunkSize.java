package dev.staygone.content;

/**
 * How large a chunk may be.
 *
 * @param words the most in one chunk. It also limits the characters, to 1,000 for each 90 words.
 * @param overlap how many of those repeat the end of the chunk before
 */
public record ChunkSize(int words, int overlap) {
  public static final ChunkSize DEFAULT = new ChunkSize(Chunker.MAX_WORDS, 0);
}
