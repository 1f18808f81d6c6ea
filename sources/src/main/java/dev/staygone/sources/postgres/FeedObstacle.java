package dev.staygone.sources.postgres;

import dev.staygone.spi.DoctorFinding;

/**
 * Why the source cannot have a feed.
 *
 * @param check the name of the check in {@code doctor}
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
