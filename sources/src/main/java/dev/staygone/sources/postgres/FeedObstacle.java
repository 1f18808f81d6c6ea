package dev.staygone.sources.postgres;

import dev.staygone.spi.DoctorFinding;

/**
 * Why there can be no feed.
 *
 * @param check what {@code doctor} calls it
 */
record FeedObstacle(String check, String cause, String nextStep) {
  DoctorFinding asFinding() {
    return new DoctorFinding(
        check,
        DoctorFinding.Grade.WARNING,
        cause + " So there is no feed, and deletions wait for a pass.",
        nextStep);
  }
}
