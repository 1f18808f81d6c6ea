package dev.staygone.sources.postgres;

import dev.staygone.spi.Finding;

/**
 * Why there can be no feed.
 *
 * @param check what {@code doctor} calls it
 */
record Obstacle(String check, String cause, String nextStep) {
  Finding asFinding() {
    return new Finding(
        check,
        Finding.Grade.WARNING,
        cause + " So there is no feed, and deletions wait for a pass.",
        nextStep);
  }
}
