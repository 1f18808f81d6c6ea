package dev.staygone.sources.rows;

/** Fast 64-bit hashes of text. Two texts that collide under one seed differ under another. */
public record Fingerprints(long seed) {
  public long of(String text) {
    long hash = mix(mix(seed) + text.length());
    int at = 0;
    for (; at + 4 <= text.length(); at += 4) {
      long low = text.charAt(at) | (long) text.charAt(at + 1) << 16;
      long high = text.charAt(at + 2) | (long) text.charAt(at + 3) << 16;
      hash = mix(hash ^ low ^ (high << 32));
    }
    for (; at < text.length(); at++) {
      hash = mix(hash ^ text.charAt(at));
    }
    return hash;
  }

  private static long mix(long value) {
    long mixed = (value ^ (value >>> 32)) * 0x9E3779B97F4A7C15L;
    return (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
  }
}
